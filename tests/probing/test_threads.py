import os
import subprocess
import sys

import pytest

from probing.hardware.threads import core_count

SCRIPT = """
import os
import numpy
from threadpoolctl import threadpool_info
from probing.hardware.threads import core_count, share_cores, thread_count

def sizes():
    native = [pool["num_threads"] for pool in threadpool_info()]
    return {pyarrow.cpu_count(), torch.get_num_threads(), thread_count(), *native}

with share_cores(core_count()):
    import pyarrow, torch
    assert sizes() == {1}, sizes()
assert min(sizes()) > 1 and "OMP_NUM_THREADS" not in os.environ, sizes()

pyarrow.set_cpu_count(7)
before = sizes()
with share_cores(core_count()):
    assert sizes() == {1}, sizes()
assert sizes() == before, sizes()
"""


@pytest.mark.skipif(core_count() < 2, reason="needs two cores")
def test_workers_bound_the_pools_of_libraries_loaded_before_or_later_and_give_them_back():
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
