"""Write the sample in the file formats of the real corpora."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from pipeline.sample import german, judgements, lexicon, semlink_files
from pipeline.sample.english import Event, Grammar
from pipeline.sample.skeleton import skeleton_lines
from pipeline.sample.trees import Word, spell, to_sentence
from semlink.corpus.export import write_conll
from semlink.lexicon.spellings import UNDECIDED_FRAME
from semlink.records import FORMALISMS, Argument, Predicate, Sentence

SEED = 1
ENGLISH = {"train": 450, "dev": 100, "test": 100, "ood": 40}
GERMAN = {"train": 130, "dev": 35, "test": 35}
PAIRS = {"train": 160, "dev": 40}
FIRST_DOCUMENT = 9000  # the Treebank ends at 2454, so no real annotation can be taken for one of ours
SENTENCES_PER_DOCUMENT = 10


class _Drawn(NamedTuple):
    split: str
    document: int
    number: int
    words: list[Word]
    events: list[Event]


def write_sample(folder: Path) -> None:
    english = list(_draw_english(Random(SEED)))
    for split in ENGLISH:
        sentences = [_to_record(drawn) for drawn in english if drawn.split == split]
        write_conll(sentences, "pb", folder / "en" / f"{split}.txt")
        _write(folder / "en" / f"{split}.source_ids", (sentence.id for sentence in sentences))
    _write(folder / "en" / "spans.gold_skel", (line for drawn in english for line in skeleton_lines(_to_record(drawn))))
    in_domain = [drawn for drawn in english if drawn.split != "ood"]
    _write(folder / "en" / "spr.tsv", _rating_lines(Random(SEED), in_domain))
    _write(folder / "semlink" / "instances.okay", _instance_lines(Random(SEED), in_domain))
    for name, content in semlink_files.maps(lexicon.senses()).items():
        _write(folder / "semlink" / name, content.decode().splitlines())
    _write_pairs(Random(SEED), folder / "en")
    _write_german(Random(SEED), folder / "de")


def _draw_english(random: Random) -> Iterator[_Drawn]:
    seen: set[str] = set()
    for split, size in ENGLISH.items():
        grammar = Grammar(random, lexicon.TALE_NOUNS if split == "ood" else lexicon.NOUNS)
        end = len(seen) + size
        while (count := len(seen)) < end:
            words = grammar.echo() if count % 200 == 70 else grammar.sentence()
            if count % 200 == 130:
                grammar.events[0].in_corpus = False  # leaves an instance with no predicate
            if (text := " ".join(spell(words))) not in seen:
                seen.add(text)
                document, number = divmod(count, SENTENCES_PER_DOCUMENT)
                events = sorted(grammar.events, key=lambda event: words.index(event.word))
                yield _Drawn(split, FIRST_DOCUMENT + document, number, words, events)


def _to_record(drawn: _Drawn) -> Sentence:
    place = drawn.words.index
    predicates = [
        Predicate(place(e.word), e.roleset, e.sense is not None, [Argument(place(word), pb) for word, pb in e.roles])
        for e in drawn.events
        if e.in_corpus
    ]
    name = f"{'tale' if drawn.split == 'ood' else 'wsj'}_{drawn.document}.mrg:{drawn.number}"
    return to_sentence(drawn.split, name, drawn.words, predicates)


def _instance_lines(random: Random, english: Iterable[_Drawn]) -> Iterator[str]:
    """As in SemLink, a few verbs have no instance and a few have no frame decided."""
    for drawn in english:
        for event in drawn.events:
            is_for_review = event.terminal_error or not event.in_corpus
            if event.sense and event.in_semlink and (is_for_review or random.random() > 0.02):
                frame = UNDECIDED_FRAME if random.random() < 0.02 else event.sense.frame
                yield semlink_files.instance_line(drawn.document, drawn.number, drawn.words, event, event.sense, frame)


def _rating_lines(random: Random, english: list[_Drawn]) -> Iterator[str]:
    """As in SPR1, some verbs of some sentences are rated, and the splits are by argument."""
    yield "Split\tSentence.ID\tPred.Token\tArg\tArg.Pos\tRoleset\tGram.Func\tProperty\tResponse\tApplicable"
    for drawn in english[::4]:
        event = random.choice([event for event in drawn.events if event.sense])
        for word, slot in event.slots:
            assert event.sense is not None
            cells = (
                random.choices(["train", "dev", "test"], [70, 15, 15])[0],
                f"{drawn.document}_{drawn.number}",
                semlink_files.terminal(drawn.words, event.word),
                slot.number,
                f"{semlink_files.terminal(drawn.words, word)}:1",
                event.roleset,
                {"SBJ": "subj", "OBJ": "obj"}.get(word.deprel, "other"),
            )
            for name, rating in judgements.rate(random, event.sense, slot).items():
                yield "\t".join(map(str, (*cells, name, rating, True)))


def _write_pairs(random: Random, folder: Path) -> None:
    seen: set[tuple[str, str, str]] = set()
    for split, size in PAIRS.items():
        lines = ["sentence1\tsentence2\tgold_label"]
        while len(lines) <= size:
            if (pair := judgements.pair(random)) not in seen:
                seen.add(pair)
                lines.append("\t".join(pair))
        _write(folder / f"nli-{split}.tsv", lines)


def _write_german(random: Random, folder: Path) -> None:
    seen: set[str] = set()
    for split, size in GERMAN.items():
        sentences: list[Sentence] = []
        while len(sentences) < size:
            sentence = german.sentence(random, split, f"{split}:{len(sentences)}")
            if (text := " ".join(sentence.words)) not in seen:
                seen.add(text)
                sentences.append(sentence)
        for formalism in FORMALISMS:
            write_conll(sentences, formalism, folder / formalism.upper() / f"sr3de_{split}.conll")


def _write(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
