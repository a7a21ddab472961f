"""Probes beside plain torch loops, and whole studies beside the paper's recipe. Only `open` needs a download.

python -m benchmarks [probes] [study] [open] [--scale 0.1] [--precision float32] [--device cuda] [--data DIR]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import probes
from benchmarks.measure import print_table, run_stage
from benchmarks.workload import save_random_bert, write_study
from pipeline.build.run import StudyRun
from probing.hardware.device import reserve_device
from probing.models.hub import cached_snapshot

LENGTHS = {"short": 10, "long": 45}  # mean words a sentence
PARTS = ("probes", "study", "open")


def whole_study(study: Path, scratch: Path, options: argparse.Namespace) -> list[str]:
    """Through the command line, from source files to scores, in an empty workspace."""
    with tempfile.TemporaryDirectory(dir=scratch) as workspace:
        flags = ["--study", study, "--data", options.data, "--workspace", workspace, "--device", options.device]
        taken, memory = run_stage("TrainProbes", *flags)
        row = [f"{study.stem} in {options.precision}", f"{taken:.0f} s", f"{memory:.1f} GB"]
        if options.device != "cpu":
            return [*row, "not timed on a GPU", ""]
        run = StudyRun(str(study), options.data, Path(workspace), "cpu")
        (encoder,) = run.study.encoders
        recipe = probes.papers_recipe(
            probes.encoded_tasks(run), run.encoder_folder(encoder) or cached_snapshot(encoder)
        )
        return [*row, f"{recipe:,.0f} s", f"{recipe / taken:.0f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--scale", type=float, default=1.0, help="of the paper's size, for `study`")
    parser.add_argument("--precision", default="bfloat16", help="ours, for `study` and `open`; the recipe's is float32")
    parser.add_argument("--device", default="cpu", help="for `study` and `open`")
    parser.add_argument("--data", type=Path, default=Path("data"))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    settings = f'controls = []\nprecision = "{options.precision}"\n'
    with tempfile.TemporaryDirectory() as folder, reserve_device("cpu"):
        scratch = Path(folder)
        bert = save_random_bert(scratch / "bert")
        if "probes" in options.parts:
            row = ["one plain torch loop each"]
            for name, length in LENGTHS.items():
                study = write_study(scratch / name, bert, length / 1000, length)
                run_stage("Encode", "--study", study, "--workspace", scratch / "work", "--device", "cpu")
                tasks = probes.encoded_tasks(StudyRun(str(study), scratch, scratch / "work", "cpu"))
                row.append(f"{probes.beside_plain_loops(tasks):.1f}x")
            print_table(["20 probes beside", *LENGTHS], [row])
        studies = []
        if "study" in options.parts:
            studies.append(write_study(scratch / "table-2", bert, options.scale, settings=settings))
        if "open" in options.parts:
            studies.append(scratch / "open.toml")
            studies[-1].write_text(f'base = "open"\nseeds = [1]\n{settings}')
        for study in studies:
            print_table(
                ["study", "roleprobe", "memory", "the paper's recipe", "ratio"], [whole_study(study, scratch, options)]
            )


if __name__ == "__main__":
    main()
