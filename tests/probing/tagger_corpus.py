"""Small labelled corpora for the tagger, built as records."""

import random
import re

from probing.tagger.propositions import find_propositions
from semlink.corpus.role_sets import heads_in
from semlink.records import ROOT, Argument, Predicate, Sentence, Span, Syntax

NOUNS = ("cat", "judge", "river", "clerk", "stone", "choir")
# A class, and the VerbNet roles and frame elements of its A0 and A1.
CLASSES = (
    ("1.1", ("Agent", "Patient"), ("Breaker", "Broken")),
    ("2.1", ("Experiencer", "Stimulus"), ("Feeler", "Felt")),
    ("3.1", ("Agent", "Theme"), ("Mover", "Moved")),
)


def sentence(split, name, rows, predicates, genre=None):
    """`rows` are (word, tag, head, relation); a word is its own lemma."""
    words, tags, heads, deprels = map(list, zip(*rows, strict=True))
    syntax = Syntax(list(words), tags, ["_"] * len(rows), heads, deprels)
    return Sentence(split, name, words, syntax, predicates=predicates, genre=genre)


def clause(split, name, verb, generator, genre=None, source="instance"):
    """Syntax settles PropBank's roles, and only the verb settles the others."""
    vn_class, vn, fn = CLASSES[verb % len(CLASSES)]
    first, second = generator.sample(NOUNS, 2)
    if generator.random() < 0.3:
        rows = [(first, "NN", 2, "nsubj:pass"), ("was", "VBD", 2, "aux:pass"), (f"verb{verb}", "VBN", ROOT, "root")]
        rows += [("by", "IN", 4, "case"), (second, "NN", 2, "obl")]
        position, places = 2, (4, 0)
    else:
        rows = [(first, "NN", 1, "nsubj"), (f"verb{verb}", "VBD", ROOT, "root"), (second, "NN", 1, "obj")]
        position, places = 1, (0, 2)
    arguments = [Argument(word, f"A{n}", vn[n], fn[n], source) for n, word in enumerate(places)]
    if generator.random() < 0.4:
        arguments.append(Argument(len(rows), "AM-TMP"))
        rows.append(("today", "RB", position, "advmod"))
    if generator.random() < 0.4:
        rows.append(("well", "UH", position, "discourse"))
    predicate = Predicate(position, f"verb{verb}.01", True, arguments, vn_class, f"Frame{vn_class}")
    return sentence(split, name, rows, [predicate], genre)


def corpus(verbs=15, genres=(None,), source="instance", **sizes):
    generator = random.Random(0)
    return [
        clause(split, f"{split}:{number}", number % verbs, generator, generator.choice(genres), source)
        for split, size in (sizes or {"train": 300, "dev": 45, "test": 60}).items()
        for number in range(size)
    ]


def head_propositions(sentences):
    return find_propositions(sentences, heads_in)


def bracketed(tree, split="train", name="s", **arguments):
    """From `(S (NP NN/cat) (VP VBD/ate))`, with the last verb as predicate. An argument is its start and end."""
    rows, constituents, unclosed = [], [], []
    for token in re.findall(r"\(\w+|\)|[^\s()]+", f"(TOP {tree})"):
        if token[0] == "(":
            unclosed.append(len(constituents))
            constituents.append(Span(len(rows), 0, token[1:]))
        elif token == ")":
            index = unclosed.pop()
            constituents[index] = constituents[index]._replace(end=len(rows))
        else:
            rows.append((*reversed(token.split("/")), ROOT, "_"))
    position = max(at for at, row in enumerate(rows) if row[1].startswith("VB"))
    spans = [Span(*extent, label.replace("_", "-")) for label, extent in arguments.items()]
    heads = [Argument(span.start, span.label) for span in spans]
    predicate = Predicate(position, f"{rows[position][0]}.01", True, heads)
    predicate.spans = sorted([Span(position, position + 1, "V"), *spans])
    parsed = sentence(split, name, rows, [predicate])
    parsed.constituents = constituents
    return parsed


def span_corpus(verbs=9, **sizes):
    """Trees alone. Among the arguments are one inside a PP, one of two constituents, and one in two pieces."""
    generator, sentences = random.Random(0), []
    for split, size in (sizes or {"train": 300, "test": 60}).items():
        for number in range(size):
            verb = generator.randrange(verbs)
            one, other = (f"(NP DT/the NN/{noun})" for noun in generator.sample(NOUNS, 2))
            tree, arguments = [
                (f"(S {one} (VP VBD/verb{verb} {other} RB/now) ./.)", {"A0": (0, 2), "A1": (3, 5), "AM_TMP": (5, 6)}),
                (f"(S {one} (VP VBD/was (VP VBN/verb{verb} (PP IN/by {other}))))", {"A1": (0, 2), "A0": (5, 7)}),
                (f"(NP DT/a VBN/verb{verb} JJ/old ,/, NN/{generator.choice(NOUNS)})", {"A1": (2, 5)}),
                (f"(S {one} (VP VBD/verb{verb} (S JJ/calm)))", {"A1": (0, 2), "C_A1": (3, 4)}),
                (f"(S (VP VB/verb{verb}) ./!)", {}),
            ][number % 5]  # fmt: skip
            sentences.append(bracketed(tree, split, f"{split}:{number}", **arguments))
            (predicate,) = sentences[-1].predicates
            predicate.vn_class, roles, _ = CLASSES[verb % len(CLASSES)]
            for argument in predicate.numbered:
                argument.vn = roles[int(argument.pb[1])]
    return sentences
