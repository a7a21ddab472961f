"""`probing.probe` beside the stages, on a thousand short sentences with every default. Both include starting Python.

python -m benchmarks.notebook
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import print_table, run_stage, seconds
from benchmarks.workload import save_random_bert

SENTENCES = 1000


def main() -> None:
    draw = random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_random_bert(folder / "bert")
        rows = [f"a [w{draw.randrange(99)}]src of w{number} .,{draw.choice('xy')}\n" for number in range(SENTENCES)]
        (folder / "task.csv").write_text("text,label\n" + "".join(rows))
        (folder / "study.toml").write_text('encoders = ["./bert"]\ncorpora.mine.datasets.task = "task.csv"')
        stages, _ = run_stage("TrainProbes", "--study", folder / "study.toml", "--workspace", folder / "work")
        call = "import probing; probing.probe('task.csv', './bert')"
        direct = seconds(lambda: subprocess.run([sys.executable, "-c", call], cwd=folder, check=True))
    print_table(
        ["stages", "probing.probe", "ratio"], [[f"{stages:.1f} s", f"{direct:.1f} s", f"{direct / stages:.2f}"]]
    )


if __name__ == "__main__":
    main()
