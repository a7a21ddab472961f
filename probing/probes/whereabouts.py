"""Finding and recognising the encoder of a saved probe, whose own file names no path so that it can be shared."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from probing.models import hub
from probing.models.model_files import model_files
from probing.models.origin import EncoderLike, Loaded, Saved, origin_of
from probing.models.source import Source
from probing.probes.description import Description
from probing.settings import Encoding
from semlink.io.atomic import atomic_path
from semlink.io.errors import InputError


def public_name(encoder: str) -> str:
    return Path(encoder).name if encoder.startswith(("/", "~")) else encoder


def revision_of(source: Source) -> str | None:
    folder = source.origin.folder if isinstance(source.origin, Saved) else None
    return folder.name if folder and folder.parent.name == "snapshots" else None


def note_folder(study_folder: Path, source: Source) -> None:
    """Both ways to a local model: one survives moving the workspace, and the other moving the whole project."""
    if isinstance(source.origin, Saved) and not revision_of(source):
        folder = source.origin.folder.resolve()
        with atomic_path(_note(study_folder, source.identity)) as partial:
            partial.write_text(json.dumps([os.path.relpath(folder, study_folder.resolve()), str(folder)]))


def noted_folders(study_folder: Path, about: Description) -> list[Path]:
    note = _note(study_folder, about.identity)
    return [(study_folder / path).resolve() for path in json.loads(note.read_bytes())] if note.is_file() else []


def find_encoder(about: Description, folders: Sequence[Path]) -> Path:
    """Downloads the revision that the probe was trained on, if it came from the hub."""
    for folder in _candidates(about, folders):
        if model_files(folder) and origin_of(folder, Encoding(), "cpu").identity == about.identity:
            return folder
    problem = f"the encoder {about.encoder} is not where it was when the probe was trained, or has changed"
    raise InputError(problem, "Pass that model as `encoder=`: a folder, or the loaded `(model, tokenizer)`.")


def is_same_encoder(about: Description, encoder: EncoderLike, folders: Sequence[Path]) -> bool:
    """Files and a loaded model have different digests, so to compare the two the files are loaded."""
    origin = origin_of(encoder, Encoding(), "cpu")
    if isinstance(origin, Saved):
        if not origin.is_here:  # no download just to find that it is another model
            return (
                origin.name.partition("@")[0] == about.encoder.partition("@")[0] and origin.identity == about.identity
            )
        return about.identity == origin.identity or about.identity == _when_loaded(origin.folder, about.precision)
    if origin.identity == about.identity:
        return True
    try:
        folder = find_encoder(about, [*folders, Path(origin.name)])
    except InputError:
        return False
    return origin.identity == _when_loaded(folder, origin.precision)


def _when_loaded(folder: Path, precision: str) -> str:
    import torch

    from probing.models.loading import load_model, load_tokenizer

    return Loaded(load_model(folder, getattr(torch, precision)), load_tokenizer(folder), Encoding()).identity


def _candidates(about: Description, folders: Sequence[Path]) -> Iterator[Path]:
    yield from folders
    yield Path(about.encoder)
    if about.revision:
        pinned = f"{about.encoder.partition('@')[0]}@{about.revision}"
        yield hub.cached_snapshot(pinned) or hub.download(pinned)


def _note(study_folder: Path, identity: str) -> Path:
    return study_folder / ".roleprobe" / f"encoder-{identity[:16]}.json"
