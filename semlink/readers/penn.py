"""A sentence from a Penn Treebank tree and PropBank's spans, with the heads and lemmas that such files lack."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from semlink.corpus.heads import PUNCTUATION, find_heads, span_head
from semlink.corpus.spans import PARTS_OF_THE_PREDICATE
from semlink.readers.brackets import BLANK, Grid
from semlink.readers.columns import NONE
from semlink.records import Argument, Predicate, Sentence, Span, Syntax

TAGS = PUNCTUATION | {
    *"# $ ADD AFX AUX AUXG CC CD DT EX FW GW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$".split(),  # noqa: SIM905
    *"RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX".split(),  # noqa: SIM905
}
BRACKET_NAMES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}

# A model should read the text, and not the Treebank's escapes.
_UNESCAPED = {name: bracket for bracket, name in BRACKET_NAMES.items()} | {"/.": ".", "/?": "?", "/-": "-"}
_VERB_TAGS = ("V", "AUX")
_AUXILIARIES = {
    form: lemma
    for lemma, forms in {
        "be": "am are is was were been being 'm 're 's",
        "have": "has had having 've 'd",
        "do": "does did done doing",
        "get": "gets got gotten getting",
    }.items()
    for form in forms.split()
}
_PLURAL_ENDINGS = ((r"(?<=..)ies$", "y"), (r"(?<=ss|sh|ch|zz|.x)es$", ""), (r"(?<=.[^su'])s$", ""), (r"men$", "man"))


def build_sentence(
    grid: Grid, split: str, name: str, columns: Mapping[str, int], propositions: Mapping[int, list[Span]]
) -> Sentence:
    """`columns` has the index of `word`, `tag`, `parse` and `lemma`, and of `sense` if there is one."""
    words = [_UNESCAPED.get(word, word) for word in grid.column(columns["word"])]
    if "[WORD]" in words:
        remedy = "This is a skeleton. Fill in its words with the script that came with it, and name the result."
        raise grid.error("the word is the placeholder [WORD]", words.index("[WORD]"), remedy)
    tags, tree = grid.column(columns["tag"]), grid.tree(columns["parse"])
    lemmas = list(map(_lemma, words, tags))
    syntax = Syntax(lemmas, tags, [NONE] * len(words), find_heads(tags, tree), [NONE] * len(words))
    predicates = []
    for position, spans in propositions.items():
        row = grid.rows[position]
        if row[columns["lemma"]] != BLANK:
            lemmas[position] = row[columns["lemma"]]
        sense = row[columns["sense"]] if "sense" in columns else BLANK
        roleset = None if sense in (BLANK, "XX") else f"{lemmas[position]}.{sense.zfill(2)}"
        arguments = [
            Argument(span_head(syntax, start, end), label, span=(start, end))
            for start, end, label in spans
            if label not in PARTS_OF_THE_PREDICATE
        ]
        predicates.append(Predicate(position, roleset, tags[position].startswith(_VERB_TAGS), arguments, spans=spans))
    return Sentence(split, name, words, syntax, predicates=predicates, constituents=tree)


def are_penn_tags(tags: Sequence[str]) -> bool:
    return sum(tag in TAGS for tag in tags) >= 0.8 * len(tags)


@lru_cache(maxsize=1 << 17)
def _lemma(word: str, tag: str) -> str:
    word = word.lower()
    if tag.startswith(_VERB_TAGS):
        return _AUXILIARIES.get(word, word)
    for ending, singular in _PLURAL_ENDINGS if tag == "NNS" else ():
        if re.search(ending, word):
            return re.sub(ending, singular, word)
    return word
