"""The memory and disk that a role study of a large model takes, and how well they were foreseen. Needs Linux."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import torch
import transformers as tf

from benchmarks.workload import WORDS, write_study
from pipeline.build.run import VECTORS, StudyRun
from pipeline.jobs.encode import Encode
from pipeline.jobs.graph import study_jobs
from probing.models.store import Store
from probing.probes.dataset import Dataset

_LLAMA_1B = {"hidden_size": 2048, "intermediate_size": 8192, "num_hidden_layers": 16, "num_key_value_heads": 8}


def measure_size(scratch: Path, tokenizer: Path, words: int) -> list[list[str]]:
    """With the default controls and seeds."""
    model, workspace = scratch / "llama", scratch / "work"
    config = tf.LlamaConfig(vocab_size=128_256, **_LLAMA_1B)
    tf.AutoModel.from_config(config, dtype=torch.bfloat16).save_pretrained(model, max_shard_size="1GB")
    tf.AutoTokenizer.from_pretrained(tokenizer).save_pretrained(model)
    weights = sum(path.stat().st_size for path in model.glob("*.safetensors"))
    study = write_study(scratch / "roles", model, words / WORDS)
    study.write_text(
        study.read_text().replace("seeds = [1]\ncontrols = []", 'precision = "bfloat16"\ntasks = ["role.*"]')
    )

    _run("BuildDatasets", study, workspace)
    run = StudyRun(str(study), scratch, workspace, "cpu")
    (estimate,) = (job.estimate(timed=True) for job in study_jobs(run) if isinstance(job, Encode))
    taken, memory = _run("Encode", study, workspace)
    stores = Store.all_in(workspace / VECTORS)
    disk = sum(store.size for store in stores)
    # Release 0.1.0 kept every word of these sentences in the same layout, once more for its random encoder.
    texts = Dataset.read("role.pb", run.folder / "datasets" / "en" / "role.pb.parquet").reads
    released = 2 * stores[0].layout.row_bytes * sum(len(text.words) for text in texts)
    sizes = {
        "peak memory with mapped files, beside the weights": (memory, weights),
        "peak memory, beside its estimate": (memory, estimate.memory),
        "disk, beside release 0.1.0": (disk, released),
        "disk, beside its estimate": (disk, estimate.disk),
    }
    rows = [
        [name, f"{ours / 1e6:,.0f} MB", f"{other / 1e6:,.0f} MB", f"{ours / other:.2f}"]
        for name, (ours, other) in sizes.items()
    ]
    return [
        *rows,
        ["time, beside its estimate", f"{taken:.0f} s", f"{estimate.seconds:.0f} s", f"{taken / estimate.seconds:.2f}"],
    ]


def _run(stage: str, study: Path, workspace: Path) -> tuple[float, int]:
    """Seconds, and the most bytes that were resident. A child's own count would start from this process's peak."""
    flags = ["--study", study, "--workspace", workspace, "--device", "cpu"]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen([Path(sys.executable).with_name("luigi"), "--module", "pipeline", stage, *flags]) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                peak = int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0])
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(process.returncode)
    return time.perf_counter() - started, peak * 1024
