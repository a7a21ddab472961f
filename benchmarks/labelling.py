"""How well map labels agree with SemLink and with MASC, and what the alignment yields beside the paper's rule.

python -m benchmarks.labelling --data DIR
"""

import argparse
import csv
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from semlink.align.documents import document_of
from semlink.align.label_corpus import label_corpus
from semlink.align.place_instances import Placed, place_instances, set_aside_misaligned
from semlink.io.sheets import read_sheet
from semlink.lexicon.instances import Annotation
from semlink.lexicon.lookup import Lexicon
from semlink.readers import SplitFiles, read_corpus
from semlink.records import Predicate, Sentence
from semlink.review.overrides import Overrides

SPLITS = ("train", "dev", "test")
MASC_NEWS = ("2000", "wsj", "A1")  # how the names of its news documents start
Pair = tuple[str, int, int]  # sentence, terminal, position


def map_agreement(lexicon: Lexicon) -> dict[str, tuple[float, float]]:
    """Coverage and precision on section 23 of the Treebank, with only sections 02-21 as evidence."""

    def section(annotation: Annotation) -> int:
        return int(annotation.instance.sentence_id.removeprefix("wsj_")[:2])

    trained = Lexicon(lexicon.tables, [a for a in lexicon.annotations if 2 <= section(a) <= 21])
    counts: Counter[tuple[str, str]] = Counter()
    for instance, vn, fn, _ in (a for a in lexicon.annotations if section(a) == 23):
        entry = trained.get(instance.roleset)
        for formalism, gold, ours in (
            ("VerbNet", vn, entry and entry.roles),
            ("FrameNet", fn, entry and entry.elements),
        ):
            for pb, label in gold.items():
                if label:
                    guess = ours.get(pb) if ours else None
                    counts[formalism, "all"] += 1
                    counts[formalism, "covered"] += guess is not None
                    counts[formalism, "right"] += guess == label
    return {
        name: (counts[name, "covered"] / counts[name, "all"], counts[name, "right"] / counts[name, "covered"])
        for name in ("VerbNet", "FrameNet")
    }


def masc_agreement(lexicon: Lexicon, data: Path) -> dict[str, tuple[int, int, int]]:
    """Arguments outside news, those that get an element, and those that get the one FrameNet's annotators gave."""
    arguments = 0
    right: dict[bool, list[bool]] = defaultdict(list)  # by whether the label is provisional
    sheet = read_sheet(data / "masc" / "pairs.tsv", ["roleset", "number", "element", "document"])
    for _, (roleset, number, element, document) in sheet.select("roleset", "number", "element", "document"):
        if not document.startswith(MASC_NEWS):
            arguments += 1
            entry = lexicon.get(roleset)
            if entry and (ours := entry.elements.get(f"A{number}")):
                right[entry.provisional].append(element.lower() in ours.lower().split("/"))
    groups = {"all": right[False] + right[True], "not provisional": right[False]}
    return {name: (arguments, len(hits), sum(hits)) for name, hits in groups.items()}


def shifted_documents(corpus: Sequence[Sentence], lexicon: Lexicon, start: float) -> tuple[int, int]:
    """Instances placed on another sentence's verb, without and with the check of documents.

    Each document's sentences are numbered one too high, from the share `start` of the document on.
    """
    shifted, moved = [], set()
    for document, group in groupby(corpus, document_of):
        sentences = list(group)
        first = int(start * len(sentences))
        tail = [replace(s, id=f"{document}:{int(s.id.rpartition(':')[2]) + 1}") for s in sentences[first:]]
        shifted += sentences[:first] + tail
        moved |= {sentence.id for sentence in tail}

    def wrong(placed: Sequence[Placed]) -> int:
        return sum(item.placement.position is not None and item.sentence.id in moved for item in placed)

    placed = place_instances(shifted, lexicon.annotations, Overrides())
    return wrong(placed), wrong(set_aside_misaligned(placed))


def read_wsj_sample(data: Path) -> tuple[list[Sentence], set[Pair]]:
    folder = data / "wsj-sample"
    corpus = read_corpus("conll2009", [SplitFiles(s, folder / f"{s}.txt", folder / f"{s}.source_ids") for s in SPLITS])
    with (folder / "pairs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return corpus, {(row["sentence_id"], int(row["semlink_terminal"]), int(row["conll_id"]) - 1) for row in rows}


def found_pairs(corpus: Sequence[Sentence]) -> set[Pair]:
    return {
        (s.id, p.semlink_terminal, p.position) for s in corpus for p in s.predicates if p.semlink_terminal is not None
    }


def complete_arguments(corpus: Sequence[Sentence]) -> int:
    return sum(len(predicate.numbered) for s in corpus for predicate in s.predicates if predicate.is_complete)


def zip_rule(corpus: Sequence[Sentence], lexicon: Lexicon) -> Iterator[tuple[Sentence, Predicate, Annotation]]:
    """The paper's pairing as we read it: keep the rolesets that both sides have, and pair what is left in order."""
    by_sentence = defaultdict(list)
    for annotation in lexicon.annotations:
        by_sentence[annotation.instance.sentence_id].append(annotation)
    for sentence in corpus:
        annotations = by_sentence[sentence.id]
        shared = {a.instance.roleset for a in annotations} & {p.roleset for p in sentence.predicates}
        predicates = [predicate for predicate in sentence.predicates if predicate.roleset in shared]
        kept = [annotation for annotation in annotations if annotation.instance.roleset in shared]
        for predicate, annotation in zip(predicates, kept, strict=False):
            yield sentence, predicate, annotation


def kept_by_paper(predicate: Predicate, annotation: Annotation) -> bool:
    """It keeps no predicate with an R- or C- argument, and loses the Co- roles."""
    roles = [annotation.vn.get(a.pb or "") if a.pb in annotation.fn else None for a in predicate.numbered]
    linked = any((argument.pb or "").startswith(("R-", "C-")) for argument in predicate.arguments)
    return not linked and all(role and "-" not in role for role in roles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    started = time.process_time()
    lexicon = Lexicon.load(data)
    print(f"Parsed and loaded all maps and instances in {time.process_time() - started:.1f} s of CPU time\n")
    print("Map labels on section 23    coverage  precision")
    for name, (coverage, precision) in map_agreement(lexicon).items():
        print(f"{name:<28}{coverage:>8.2%}{precision:>11.2%}")
    print("\nFrame elements on MASC     arguments  labelled  right")
    for name, (arguments, labelled, right) in masc_agreement(lexicon, data).items():
        print(f"{name:<28}{arguments:>8}{labelled:>10}{right / labelled:>7.1%}")

    corpus, truth = read_wsj_sample(data)
    ours = label_corpus(corpus, lexicon, "instances").sentences
    zipped = list(zip_rule(corpus, lexicon))
    results = {
        "monotone alignment": (found_pairs(ours), complete_arguments(ours)),
        "the paper's rule": (
            {(sentence.id, annotation.instance.terminal, p.position) for sentence, p, annotation in zipped},
            sum(len(p.numbered) for _, p, annotation in zipped if kept_by_paper(p, annotation)),
        ),
    }
    certain = {pair[:2] for pair in truth}
    print(f"\nOf {len(truth)} certain pairs       right  wrong  arguments in all three formalisms")
    for name, (pairs, arguments) in results.items():
        wrong = sum(pair[:2] in certain for pair in pairs - truth)
        print(f"{name:<28}{len(pairs & truth):>5}{wrong:>7}{arguments:>11}")
    print("\nWrongly placed, where every document is shifted    unchecked  checked")
    for name, start in (("from its start", 0.0), ("from its middle", 0.5)):
        print("{:<50}{:>10}{:>9}".format(name, *shifted_documents(corpus, lexicon, start)))


if __name__ == "__main__":
    main()
