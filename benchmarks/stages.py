"""How each stage's time grows with the corpus, through the command line and from Python.

python -m benchmarks.stages --data DIR

The corpus is `DIR/wsj-sample`, repeated under new document names up to the size of CoNLL-2009. A tiny encoder, two
epochs and one tagger setting keep the arithmetic, which `python -m benchmarks` measures, from hiding everything else.

With `--spans`, it is `DIR/wsj-spans` at the size of OntoNotes instead, from an empty workspace to the datasets.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from benchmarks.measure import print_table, run_stage
from benchmarks.workload import save_random_bert
from semlink.align.label_corpus import label_corpus
from semlink.lexicon.files import MapFiles
from semlink.lexicon.lookup import Lexicon
from semlink.readers import SplitFiles, read_corpus
from tasks.datasets import build_datasets

STAGES = (
    "ParseMaps ParseCorpus Align BuildDatasets Encode TrainProbes CompareRoleSets Plot Report BuildAll Status Prune"
)
SPLITS = ("train", "dev", "test")
STUDY = """\
encoders = ["./tiny"]
seeds = [1]
controls = []
probe = { epochs = 2 }
rolesets = { settings = ["no-sense"] }
semlink = { instances = "instances" }
[corpora.en]
format = "conll2009"
train = "train"
dev = "dev"
test = "test"
source_ids = { train = "train.ids", dev = "dev.ids", test = "test.ids" }
"""
SPAN_STUDY = """\
semlink = { instances = "instances" }
[corpora.en]
format = "conll2012"
train = "train"
dev = "dev"
test = "test"
roles = "instances+maps"
"""
SPAN_COPIES = 20  # 1.57 million words


def repeat(text: str, copies: int, pattern: str = r"wsj_\d+", mark: str = "", between: str = "\n") -> str:
    """Each copy has its number after what `pattern` matches."""
    parts = (re.sub(pattern, rf"\g<0>{mark}{copy}", text, flags=re.M).rstrip() for copy in range(copies))
    return between.join(parts) + "\n"


def write_instances(data: Path, folder: Path, copies: int) -> None:
    lines = MapFiles.in_folder(data).instances.read_text().splitlines()
    (folder / "instances").write_text(
        repeat("\n".join(line for line in lines if re.search(r"wsj_0[01]", line)), copies)
    )


def write_span_copies(data: Path, folder: Path, copies: int) -> None:
    for split in SPLITS:
        (folder / split).write_text(repeat((data / "wsj-spans" / f"{split}.gold_conll").read_text(), copies))
    write_instances(data, folder, copies)
    (folder / "study.toml").write_text(SPAN_STUDY)


def write_copies(data: Path, folder: Path, copies: int) -> None:
    for split in SPLITS:
        # Each copy's first words differ, so that no sentence is encoded for free.
        sentences = repeat((data / "wsj-sample" / f"{split}.txt").read_text(), copies, r"^1\t[^\t]+", "-", "\n\n")
        (folder / split).write_text(sentences)
        (folder / f"{split}.ids").write_text(repeat((data / "wsj-sample" / f"{split}.source_ids").read_text(), copies))
    write_instances(data, folder, copies)
    (folder / "study.toml").write_text(STUDY)
    save_random_bert(folder / "tiny", hidden_size=24, num_hidden_layers=2, num_attention_heads=2, intermediate_size=48)


def library_calls(data: Path, folder: Path) -> Iterator[str]:
    """Makes each call, then names it."""
    lexicon = Lexicon.load(replace(MapFiles.in_folder(data), instances=folder / "instances"))
    yield "Lexicon.load"
    sentences = read_corpus("conll2009", [SplitFiles(name, folder / name, folder / f"{name}.ids") for name in SPLITS])
    yield "read_corpus"
    labelled = label_corpus(sentences, lexicon, "instances").sentences
    yield "label_corpus"
    for _ in build_datasets(labelled, has_roles=True):
        pass
    yield "build_datasets"


def time_spans(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_span_copies(data, folder, SPAN_COPIES)
        flags = ["--study", folder / "study.toml", "--data", data, "--workspace", folder / "work"]
        cost = "{:.1f} s, {:.2f} GB".format(*run_stage("BuildDatasets", *flags))
    print_table(["", f"{SPAN_COPIES} x wsj-spans"], [["BuildDatasets and all before it", cost]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 13])
    parser.add_argument("--spans", action="store_true")
    options = parser.parse_args()
    if options.spans:
        return time_spans(options.data)
    columns = []
    for copies in options.copies:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_copies(options.data, folder, copies)
            flags = ["--study", folder / "study.toml", "--data", options.data, "--workspace", folder / "work"]
            column = {stage: "{:.1f} s, {:.2f} GB".format(*run_stage(stage, *flags)) for stage in STAGES.split()}
            started = perf_counter()
            for call in library_calls(options.data, folder):
                column[f"`{call}`"], started = f"{perf_counter() - started:.1f} s", perf_counter()
            columns.append(column)
    header = ["", *(f"{copies} x the sample" for copies in options.copies)]
    print_table(header, [[name, *(column[name] for column in columns)] for name in columns[0]])


if __name__ == "__main__":
    main()
