"""The word and role tasks of Kuznetsov and Gurevych (2020)."""

from collections.abc import Iterator

from semlink.lexicon.spellings import class_lineage, roleset_lemma
from semlink.records import ROOT, Predicate, Sentence
from tasks.example import Example, Phrase
from tasks.voice import voice

INDEXED_WORDS = 20
ROLE_SLICES = ("order", "voice", "verb_frequency")
ROLE_COLUMNS = ("verb", "entry", "verb_class", *ROLE_SLICES)
_BLANK = "_"


def token_index(sentence: Sentence) -> Iterator[Example]:
    for position in range(min(len(sentence.words), INDEXED_WORDS)):
        yield Example(position, position + 1)


def token_type(sentence: Sentence) -> Iterator[Example]:
    for position, word in enumerate(sentence.words):
        yield Example(position, word)


def lexical_unit(sentence: Sentence) -> Iterator[Example]:
    gold = sentence.gold
    for position, (word, lemma, tag) in enumerate(zip(sentence.words, gold.lemmas, gold.tags, strict=True)):
        # German corpora give all punctuation the lemma "_". On any other word it means that the lemma is unknown.
        unknown = tag == _BLANK or (lemma == _BLANK and any(map(str.isalnum, word)))
        yield Example(position, None if unknown else f"{lemma.lower()}.{tag[:1]}")


def part_of_speech(sentence: Sentence) -> Iterator[Example]:
    for position, tag in enumerate(sentence.gold.tags):
        yield Example(position, None if tag == _BLANK else tag)


def dependency_relation(sentence: Sentence, tree: str | None = None) -> Iterator[Example]:
    """Keyed on the dependent, since analyses differ in its head. A sentence that lacks `tree` has no labels."""
    syntax = sentence.trees.get(tree, sentence.gold) if tree else sentence.gold
    is_missing = tree is not None and tree not in sentence.trees
    for position, (head, deprel) in enumerate(zip(syntax.heads, syntax.deprels, strict=True)):
        if head != ROOT:
            yield Example(head, None if is_missing or deprel == _BLANK else deprel, position, False, position)


def role(formalism: str, sentence: Sentence) -> Iterator[Example]:
    for predicate in sentence.predicates:
        provisional, columns = predicate.is_provisional, _verb_columns(formalism, sentence, predicate)
        for argument in predicate.numbered:
            order = {"order": "before" if argument.position < predicate.position else "after"}
            label = getattr(argument, formalism)
            yield Example(predicate.position, label, argument.position, provisional, None, columns | order)


def role_span(formalism: str, sentence: Sentence) -> Iterator[Example]:
    """The role task's examples, under the same keys, with the argument's span in place of its head."""
    arguments = (argument for predicate in sentence.predicates for argument in predicate.numbered)
    for example, argument in zip(role(formalism, sentence), arguments, strict=True):
        if argument.span is None:
            yield example._replace(label=None)
        else:
            yield example._replace(tgt=Phrase(*argument.span, argument.position), key=f"{example.src}:{example.tgt}")


def _verb_columns(formalism: str, sentence: Sentence, predicate: Predicate) -> dict[str, str | None]:
    lemma = sentence.gold.lemmas[predicate.position]
    if predicate.roleset:
        lemma = roleset_lemma(predicate.roleset)
    classes = {"vn": predicate.vn_class and class_lineage(predicate.vn_class)[-1], "fn": predicate.fn_frame}
    return {
        "verb": (sentence.words[predicate.position] if lemma == _BLANK else lemma).lower(),
        "entry": predicate.roleset,
        "verb_class": classes.get(formalism),
        "order": None,
        "voice": voice(sentence, predicate.position),
    }
