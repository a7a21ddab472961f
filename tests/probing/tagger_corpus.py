"""Small labelled corpora for the tagger, built as records."""

import random

from semlink.records import ROOT, Argument, Predicate, Sentence, Syntax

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
