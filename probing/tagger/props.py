"""The .props files of CoNLL-2005, which its scorer srl-eval.pl reads: writing them, and scoring them as it does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from probing.tagger.propositions import Proposition, Tagging, parse_label
from probing.tagger.scoring import Outcome, join_continuations, match
from probing.tagger.trials import Request
from semlink.corpus.spans import bracket_column
from semlink.io.errors import InputError
from semlink.readers.brackets import BLANK, Grid, read_grids
from semlink.records import Sentence, Span
from semlink.text import read_lines

_VERB = "V"
_LAYOUT = "Give each word a line: the predicate's lemma or -, then a column of brackets for each predicate."


def write_props(folder: Path, request: Request, outcomes: Sequence[Outcome], sentences: Iterable[Sentence]) -> None:
    """The predictions of one setting, and the gold file that goes with them, with every sentence of the split."""
    among = [sentence for sentence in sentences if sentence.split == request.split]
    folder.mkdir(parents=True, exist_ok=True)
    ending = f"{request.split}.{request.formalism}"
    _write(folder / f"{ending}.{request.setting}.props", among, {one.proposition: one.predicted for one in outcomes})
    _write(folder / f"{ending}.gold.props", among, {one.proposition: one.gold for one in outcomes})


def _write(path: Path, sentences: Iterable[Sentence], taggings: Mapping[Proposition, Tagging]) -> None:
    by_sentence = defaultdict(list)
    for proposition in sorted(taggings, key=lambda one: one.predicate.position):
        by_sentence[id(proposition.sentence)].append(proposition)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for sentence in sentences:
            lemmas, columns = [BLANK] * len(sentence.words), []
            for proposition in by_sentence[id(sentence)]:
                position = proposition.predicate.position
                lemmas[position] = "_".join(proposition.verb.split()).strip(BLANK) or "_"
                spans = [Span(start, end, str(label)) for (start, end), label in taggings[proposition]]
                if not any(span.start <= position < span.end for span in spans):
                    spans.append(Span(position, position + 1, _VERB))
                columns.append(bracket_column(spans, len(lemmas)))
            file.write("\n".join(map("\t".join, zip(lemmas, *columns, strict=True))) + "\n\n")


@dataclass
class PropsScore:
    """Arguments by label, V among them, and propositions. Precision, recall and F1 leave V out."""

    correct: Counter[str] = field(default_factory=Counter)
    excess: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    propositions: int = 0
    perfect: int = 0  # with nothing missed and nothing in excess

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(counts.total() - counts[_VERB] for counts in (self.correct, self.excess, self.missed))

    @property
    def precision_recall_f1(self) -> tuple[float, float, float]:
        correct, excess, missed = self.totals
        found, gold = correct + excess, correct + missed
        return correct / max(found, 1), correct / max(gold, 1), 2 * correct / max(found + gold, 1)


def score_props(gold: Path | str, predicted: Path | str) -> PropsScore:
    """Propositions pair by position. One with another lemma finds nothing, and one with no gold is ignored."""
    total = PropsScore()
    for ours, theirs in _paired_sentences(Path(gold), Path(predicted)):
        guesses = theirs.propositions(mark=0, first=1)
        for position, spans in ours.propositions(mark=0, first=1).items():
            guess = guesses[position] if theirs.rows[position][0] == ours.rows[position][0] else []
            verdicts = [[str(label) for _, label in found] for found in match(_arguments(spans), _arguments(guess))]
            for counts, labels in zip((total.correct, total.excess, total.missed), verdicts, strict=True):
                counts.update(labels)
            total.propositions += 1
            total.perfect += set(verdicts[1] + verdicts[2]) <= {_VERB}
    return total


def _paired_sentences(gold: Path, predicted: Path) -> Iterator[tuple[Grid, Grid]]:
    files = (read_grids(read_lines(path), path, _LAYOUT) for path in (gold, predicted))
    for number, (ours, theirs) in enumerate(zip_longest(*files), 1):
        if not ours or not theirs or len(ours.rows) != len(theirs.rows):
            problem = f"sentence {number} is not as long as in {gold.name}"
            line = theirs.first_line if theirs else None
            raise InputError(problem, "Give both files the same sentences.", predicted, line)
        for grid in (ours, theirs):
            grid.require_width(1)
        yield ours, theirs


def _arguments(spans: Iterable[Span]) -> Tagging:
    return join_continuations([((start, end), parse_label(label, label)) for start, end, label in spans])
