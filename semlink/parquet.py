"""Parquet files that carry a format version and say where they came from."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from semlink.io.atomic import atomic_path
from semlink.io.errors import InputError

FORMAT_VERSION = 1
_VERSION_KEY = b"roleprobe.format"
_PROVENANCE_KEY = b"roleprobe.provenance"
_provenance: ContextVar[str] = ContextVar("provenance", default="{}")


@contextmanager
def provenance(record: Mapping[str, Any]) -> Iterator[None]:
    """Stamp every table that is written inside the block with `record`."""
    token = _provenance.set(json.dumps(record, sort_keys=True))
    try:
        yield
    finally:
        _provenance.reset(token)


def write_table(table: pa.Table | pd.DataFrame, path: Path) -> None:
    """Equal tables give equal bytes. Dictionary columns read back as plain ones."""
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    with _writer(path, table.schema) as writer:
        writer.write_table(table.combine_chunks())


def write_tables(tables: Mapping[str, pa.Table | pd.DataFrame], folder: Path) -> None:
    for name, table in tables.items():
        write_table(table, folder / f"{name}.parquet")


def join_files(parts: Sequence[Path], path: Path) -> None:
    """Write the rows of files that share their columns, a few at a time. A file without rows has no say in them."""
    parts = [part for part in parts if pq.read_metadata(part).num_rows] or parts[:1]
    with _writer(path, pq.read_schema(parts[0]).remove_metadata()) as writer:
        for part in parts:
            with pq.ParquetFile(part) as file:
                for batch in file.iter_batches(batch_size=1 << 18):
                    writer.write_batch(batch)


@contextmanager
def _writer(path: Path, schema: pa.Schema) -> Iterator[pq.ParquetWriter]:
    with atomic_path(path) as partial, pq.ParquetWriter(partial, schema, store_schema=False) as writer:
        yield writer
        writer.add_key_value_metadata({_VERSION_KEY: str(FORMAT_VERSION), _PROVENANCE_KEY: _provenance.get()})


def read_table(path: Path, columns: Sequence[str] | None = None, dictionary: Sequence[str] = ()) -> pa.Table:
    """Read `columns` (default: all). Those in `dictionary` hold each distinct string once."""
    try:
        metadata = pq.read_metadata(path)
        version = int((metadata.metadata or {}).get(_VERSION_KEY, FORMAT_VERSION))
        if version > FORMAT_VERSION:
            raise InputError(
                f"this table has format {version}, and this roleprobe reads formats up to {FORMAT_VERSION}",
                "Upgrade roleprobe.",
                path,
            )
        present = [name for name in dictionary if name in metadata.schema.names]
        with pq.ParquetFile(path, read_dictionary=present) as file:
            return file.read(columns)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as Parquet ({error})", "Write the file again.", path) from error


def read_provenance(path: Path) -> dict[str, Any]:
    """The stage, settings and input digests that made a table."""
    return json.loads((pq.read_metadata(path).metadata or {}).get(_PROVENANCE_KEY, "{}"))
