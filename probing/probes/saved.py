"""Trained probes as safetensors files under STUDY/probes/."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.fingerprint import fingerprint
from probing.models.origin import EncoderLike
from probing.models.source import VECTORS_VERSION, Source
from probing.probes.dataset import Dataset
from probing.probes.description import Description
from probing.probes.labels import Labels
from probing.probes.probe import Fit
from probing.probes.trained import TrainedProbe
from probing.probes.whereabouts import is_same_encoder, note_folder, noted_folders, public_name, revision_of
from semlink.io.atomic import atomic_path
from semlink.io.errors import InputError
from tasks.registry import suggest

FORMAT_VERSION = 1
_KEY = "roleprobe.probe"  # the only one, since safetensors writes several in a random order


def save_probe(
    folder: Path,
    *,
    corpus: str,
    task: str,
    encoder: str,
    seed: int,
    fit: Fit,
    labels: Labels,
    dataset: Dataset,
    source: Source,
    study_folder: Path | None = None,
) -> Path:
    """Write the best epoch of a fit that kept its weights. `study_folder` is where `folder`'s files will end up."""
    name = public_name(encoder)
    about = Description(
        corpus=corpus,
        task=task,
        seed=seed,
        labels=list(labels.names[: labels.classes]),
        sides=dataset.sides,
        reads_pairs=any(text.second is not None for text in dataset.texts),
        encoder=name,
        revision=revision_of(source),
        identity=source.identity,
        pooling=source.pooling,
        precision=source.precision,
        vectors_version=VECTORS_VERSION,
    )
    tensors = {"mix": fit.weights[0], "gamma": fit.gammas[0], "linear.weight": fit.matrix, "linear.bias": fit.bias}
    content = save(
        {key: np.ascontiguousarray(tensor, np.float32) for key, tensor in tensors.items()},
        {_KEY: json.dumps({"format": FORMAT_VERSION, **asdict(about)})},
    )
    path = folder / "probes" / corpus / _folder_name(encoder) / f"{task}.seed{seed}.safetensors"
    with atomic_path(path) as partial:
        partial.write_bytes(content)
    note_folder(study_folder or folder, source)
    return path


def load_probe(
    folder: str | Path,
    task: str | None = None,
    corpus: str | None = None,
    encoder: EncoderLike | None = None,
    seed: int | None = None,
) -> TrainedProbe:
    """A main probe, from a study's folder or from its own file. Name as much as it takes to tell it from the others.

    `encoder` is the name in the study, or else the model itself, wherever it is now. The default seed is the lowest.
    """
    folder = Path(folder).expanduser().absolute()
    paths = [folder] if folder.is_file() else sorted(folder.glob("probes/*/*/[!.]*.safetensors"))
    if not paths:
        remedy = "Name a study's folder, such as work/sample, after TrainProbes has run."
        raise InputError("there is no saved probe here", remedy, folder)
    found = {path: _describe(path) for path in paths}
    for field, wanted in (("task", task), ("corpus", corpus), ("seed", seed)):
        found = _narrowed(found, field, wanted, folder)
    named = {path: about for path, about in found.items() if _is_called(path, about, encoder)}
    places = {path: noted_folders(path.parents[3], found[path]) if len(path.parents) > 3 else [] for path in found}
    if encoder is not None:
        kinds = {about.identity: path for path, about in found.items()}
        same = (
            [] if named else [key for key, path in kinds.items() if is_same_encoder(found[path], encoder, places[path])]
        )
        found, trained_on = named or {p: about for p, about in found.items() if about.identity in same}, found
        if not found:
            names = ", ".join(sorted({about.encoder for about in trained_on.values()}))
            raise InputError("no probe was trained on this encoder", f"There are probes for: {names}.", folder)
    for field in ("task", "corpus", "encoder"):
        values = {path.parent.name if field == "encoder" else getattr(about, field) for path, about in found.items()}
        if len(values) > 1:
            choices = ", ".join(sorted({getattr(about, field) for about in found.values()}))
            raise InputError(
                f"there are probes for more than one {field}", f"Pass `{field}=` one of: {choices}.", folder
            )
    path = min(found, key=lambda path: found[path].seed)
    with safe_open(path, "pt") as file:
        tensors = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
    is_elsewhere = encoder is not None and not named
    return TrainedProbe(found[path], tensors, encoder if is_elsewhere else None, places[path])


def _folder_name(encoder: str) -> str:
    readable = re.sub(r"[^\w.@-]+", "-", public_name(encoder)).strip(".-")[-80:]
    return f"{readable}-{fingerprint(encoder)[:6]}"


def _is_called(path: Path, about: Description, name: EncoderLike | None) -> bool:
    if not isinstance(name, str | Path):
        return False
    # A folder of that name may hold another model by now, so its content decides.
    return not Path(name).expanduser().is_dir() and (
        name == about.encoder or path.parent.name == _folder_name(str(name))
    )


def _narrowed(found: dict[Path, Description], field: str, wanted: Any, folder: Path) -> dict[Path, Description]:
    if kept := {path: about for path, about in found.items() if wanted in (None, getattr(about, field))}:
        return kept
    known = sorted({str(getattr(about, field)) for about in found.values()})
    raise InputError(f"there is no probe for the {field} {wanted!r}", suggest(str(wanted), known, "choices"), folder)


def _describe(path: Path) -> Description:
    try:
        with safe_open(path, "np") as file:
            about = json.loads((file.metadata() or {})[_KEY])
        if (version := about.pop("format")) > FORMAT_VERSION:
            problem = f"this probe has format {version}, and this roleprobe reads formats up to {FORMAT_VERSION}"
            raise InputError(problem, "Upgrade roleprobe.", path)
        return Description(**about)
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"this is no whole saved probe ({error})", "Run TrainProbes again.", path) from error
