"""TrainProbes with the controls of 0.1.0, beside a checkout of that release and beside a busy process.

python -m benchmarks.training OLD_CHECKOUT [small] [large] [open] [--epochs N] [--keep DIR] [--data DIR]

`small` is the sample. `large` has as many words and arguments in a batch as CoNLL-2009, and a tenth of its batches.
Both read vectors of BERT-base's shape from a random model. `open` needs its data and encoder, and an hour.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import print_table, run_stage
from benchmarks.workload import save_random_bert, write_study

CONTROLS = [
    "control-task",
    "random-encoder",
    "majority",
    "word-identity",
    "verb-groups",
    "lemma-groups",
    "no-provisional",
    "standardised",
    "single-layer",
    "cumulative",
    "online-code",
]


@contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def write(size: str, folder: Path, epochs: int) -> Path:
    """A study that both releases read alike."""
    settings = f"controls = {json.dumps(CONTROLS)}\nprobe = {{ epochs = {epochs} }}\n"
    bert = folder / "bert"
    if size != "open" and not bert.exists():
        save_random_bert(bert, intermediate_size=64)  # quicker to run, and its vectors are as large
    if size == "large":
        return write_study(folder / size, bert, 0.1, settings=settings)
    base = 'base = "open"' if size == "open" else f'base = "sample"\nencoders = [{json.dumps(str(bert))}]'
    (folder / f"{size}.toml").write_text(f"{base}\n{settings}")
    return folder / f"{size}.toml"


def compare(study: Path, old: Path, folder: Path, data: Path) -> list[str]:
    def seconds(checkout: Path | None) -> float:
        flags = ["--study", study, "--data", data, "--workspace", folder / ("old" if checkout else "new")]
        run_stage("Encode", *flags, "--device", "cpu", checkout=checkout)
        return run_stage("TrainProbes", *flags, "--device", "cpu", "--force", checkout=checkout)[0]

    before, alone = seconds(old), seconds(None)
    with busy_process():
        beside = seconds(None)
    return [study.stem, f"{before:.0f} s", f"{alone:.0f} s", f"{before / alone:.1f}x", f"{beside / alone:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path, help="a checkout of 0.1.0")
    parser.add_argument("sizes", nargs="*", default=["small", "large"])
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="a folder in which vectors are kept for the next run")
    parser.add_argument("--data", type=Path, default=Path("data"))
    options = parser.parse_args()
    if unknown := set(options.sizes) - {"small", "large", "open"}:
        parser.error(f"there is no size {min(unknown)}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        rows = [
            compare(write(size, folder, options.epochs), options.old.absolute(), folder, options.data.absolute())
            for size in options.sizes
        ]
    print_table(["TrainProbes", "0.1.0", "now", "ratio", "times as long beside a busy process"], rows)


if __name__ == "__main__":
    main()
