"""A user's folder: the sample's files, a tiny encoder and a study that names them."""

import logging
import os
import shutil
import sys
from pathlib import Path

import luigi
import pandas as pd

import pipeline
from pipeline.sample import DATA
from tests.pipeline.processes import Luigi
from tests.probing.tiny_models import save_tiny_model

LUIGI = [str(Path(sys.executable).with_name("luigi")), "--module", "pipeline"]
STAGES = (
    "ParseMaps",
    "ParseCorpus",
    "Align",
    "BuildDatasets",
    "Encode",
    "TrainProbes",
    "ProbeVerbs",
    "CompareRoleSets",
    "Plot",
    "Report",
)
STUDY = """\
encoders = ["./tiny"]
seeds = [1]
tasks = ["pos", "deprel", "role.*", "spr.volition", "nli"]
controls = ["majority", "random-encoder"]

[probe]
epochs = 2

[rolesets]
settings = ["no-sense"]

[semlink]
instances = "my data/semlink/instances.okay"
pb_vn = "my data/semlink/vnpbMappings"
vn_fn = "my data/semlink/VNC-FNF.s"
vn_fn_roles = "my data/semlink/VN-FNRoleMapping.txt"

[corpora.en]
format = "conll2009"
train = "my data/en/train.txt"
dev = "my data/en/dev.txt"
source_ids = { train = "my data/en/train.source_ids", dev = "my data/en/dev.source_ids" }
spr = { format = "spr1", path = "my data/en/spr.tsv" }
nli = { format = "snli", train = "my data/en/nli-train.tsv", dev = "my data/en/nli-dev.tsv" }
"""
GERMAN = """
[corpora.de]
format = "sr3de"
train = "my data/de/PB/sr3de_train.conll"
dev = "my data/de/PB/sr3de_dev.conll"
tasks = ["role.*"]
"""


class Project:
    def __init__(self, root):
        self.root, self.study, self.out = root, root / "mine.toml", root / "work" / "mine"

    @classmethod
    def create(cls, root):
        shutil.copytree(DATA, root / "my data")
        save_tiny_model(root / "tiny")
        (root / "mine.toml").write_text(STUDY, encoding="utf-8")
        return cls(root)

    def edit(self, old, new, name="mine.toml"):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new, 1), encoding="utf-8")

    def append(self, text):
        self.study.write_text(self.study.read_text(encoding="utf-8") + text, encoding="utf-8")

    def start(self, stage, *flags, **options):
        return Luigi(["--module", "pipeline", stage, "--study", self.study.name, *flags], self.root, **options)

    def command(self, stage, *flags, succeeds=True, **options):
        """Through the command line, in the project's folder, with no luigi.cfg in sight."""
        with self.start(stage, *flags, **options) as process:
            process.wait()
        assert (process.returncode == 0) == succeeds, process.stderr
        assert "Traceback" not in process.stderr, process.stderr
        return process

    def stage(self, name, **flags):
        places = {"study": self.study, "workspace": self.root / "work", "data": self.root / "data"}
        return getattr(pipeline, name)(**{key: str(path) for key, path in places.items()} | flags)

    def build(self, stage, **flags):
        """In this process, which is quicker. Returns the log line of each job that ran, by its class."""
        records, handler = [], logging.Handler(logging.INFO)
        handler.emit = records.append
        logging.getLogger("roleprobe").addHandler(handler)
        try:
            assert luigi.build([self.stage(stage, **flags)])
        finally:
            logging.getLogger("roleprobe").removeHandler(handler)
        lines = [record.getMessage() for record in records]
        return {line.split()[0].rstrip(":"): line for line in lines if line.endswith(" s)")}

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")
        return self.root / name

    def table(self, name):
        return pd.read_parquet(self.out / f"{name}.parquet")

    def files(self):
        """What the user sees in the study's folder, but for the logs."""
        found = {path.relative_to(self.out).as_posix(): path for path in self.out.rglob("*") if path.is_file()}
        return {name: path.read_bytes() for name, path in found.items() if not name.startswith((".", "logs/"))}

    def assert_same_probes(self, other):
        """For a build that stopped at TrainProbes."""
        ours, theirs = self.files(), other.files()
        for name in {*ours, *theirs}:
            if name.startswith(("datasets", "corpora", "review")):
                assert ours[name] == theirs[name], name
        for name in ("scores", "mixes"):
            pd.testing.assert_frame_equal(self.table(f"results/{name}"), other.table(f"results/{name}"), atol=1e-3)

    def assert_same_results(self, other):
        assert self.files().keys() == other.files().keys()
        self.assert_same_probes(other)
        pd.testing.assert_frame_equal(self.table("results/rolesets"), other.table("results/rolesets"), atol=1e-3)


def small_project(root, study=""):
    """A corpus of two sentences with no roles, for tests that stop at BuildDatasets."""
    root.mkdir(parents=True)
    for split, words in [("train", ["Dogs", "chase", "automobiles"]), ("dev", ["Cats", "nap", "everywhere"])]:
        rows = zip(words, ("NNS", "VBP", "RB"), (2, 0, 2), strict=True)
        lines = [
            f"{number}\t{word}\t{word}\t{word}\t{tag}\t{tag}\t_\t_\t{head}\t{head}\tDEP\tDEP\t_\t_\n"
            for number, (word, tag, head) in enumerate(rows, 1)
        ]
        (root / f"{split}.txt").write_text("".join(lines))
    corpus = '[corpora.en]\nformat = "conll2009"\ntrain = "train.txt"\ndev = "dev.txt"\nroles = "none"\n'
    (root / "mine.toml").write_text(f"{study}\n{corpus}")
    return Project(root)


def edit_unnoticeably(path, old, new):
    """Keeps the file's size and date."""
    status, content = path.stat(), path.read_bytes()
    assert old in content and len(old) == len(new)
    path.write_bytes(content.replace(old, new, 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
