import doctest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_in_the_manual_run():
    results = doctest.testfile(str(ROOT / "docs" / "semlink.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed
