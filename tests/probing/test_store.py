import os
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from probing.models.store import RowLayout, Store
from probing.models.text import Text
from semlink.io.errors import InputError

LAYOUT = RowLayout(2, 4)
A, B, C = Text(("a", "b")), Text(("a b",)), Text(("a", "b"), spaces=(False,))


def put(store, text, value):
    rows = np.zeros((len(text.words), LAYOUT.width), np.float16)
    rows[:, LAYOUT.values] = value
    store.write(LAYOUT, {text: rows})


def values(folder):
    store = Store(folder)
    return [np.unique(store.vectors(text)).item() if text.key in store.entries else None for text in (A, B, C)]


@pytest.fixture
def folder(tmp_path):
    for value, (store, text) in enumerate([(Store(tmp_path), text) for text in (A, B, C)], 1):
        put(store, text, value)
    return tmp_path


def test_writers_with_stale_views_lose_nothing(folder):
    assert values(folder) == [1, 2, 3]


def test_writing_a_text_again_takes_no_more_space(folder):
    size = Store(folder).size
    put(Store(folder), A, 7)
    assert (values(folder), Store(folder).size) == ([7, 2, 3], size)


@pytest.mark.parametrize("pattern", ["*.f16", "*index"])
def test_a_shortened_file_loses_its_end_alone(folder, pattern):
    (path,) = folder.glob(pattern)
    path.write_bytes(path.read_bytes()[:-3])
    assert values(folder) == [1, 2, None]
    put(Store(folder), C, 5)
    assert values(folder) == [1, 2, 5]


def test_pruning_keeps_the_named_texts_and_other_peoples_files(folder):
    (folder / "notes.txt").write_text("mine")
    assert Store(folder).keep_only({C.key}) >= 3 * LAYOUT.row_bytes
    assert values(folder) == [None, None, 3]
    Store(folder).keep_only(set())
    assert {path.name for path in folder.iterdir()} <= {"notes.txt", ".lock"}
    assert (folder / "notes.txt").read_text() == "mine"


def test_too_little_disk_is_refused_beforehand(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    with pytest.raises(InputError, match=r"need 2\.00 GB.*1\.00 GB free"):
        Store(tmp_path).require_space(100_000, RowLayout(13, 768))


def test_a_write_that_dies_does_not_revive_lost_entries(folder, monkeypatch):
    (path,) = folder.glob("*.f16")
    path.write_bytes(path.read_bytes()[: 2 * LAYOUT.row_bytes])
    monkeypatch.setattr(os, "fsync", lambda _: sys.exit())
    with pytest.raises(SystemExit):
        put(Store(folder), C, 9)
    assert values(folder) == [1, None, None]
