"""Models on the Hugging Face hub, named `repository` or `repository@revision`. Nothing here loads one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from probing.models.model_files import lacking, small_files, weight_files
from semlink.io.errors import InputError


def cached_snapshot(name: str) -> Path | None:
    """The folder, named after its revision, that holds the whole model."""
    from huggingface_hub import try_to_load_from_cache

    repository, _, revision = name.partition("@")
    try:
        config = try_to_load_from_cache(repository, "config.json", revision=revision or None)
    except ValueError as error:
        raise InputError(f"the encoder {name!r} is no folder and no hub name", "Correct it.") from error
    return Path(config).parent if isinstance(config, str) and not lacking(Path(config).parent) else None


def fetch_description(name: str) -> tuple[Path, dict[str, int]]:
    """The folder with the configuration and the tokenizer, and the bytes of each file of weights that it lacks."""
    from huggingface_hub import HfApi

    repository, _, revision = name.partition("@")
    with _explained(name):
        listed = HfApi().list_repo_tree(repository, revision=revision or None)
        sizes = {entry.path: getattr(entry, "size", 0) for entry in listed}
    folder = _fetch(name, small_files(sizes), quietly=True) if "config.json" in sizes else None
    if not folder or not (weights := weight_files(sizes, folder)):
        problem = "this repository has no config.json with safetensors or PyTorch weights beside it"
        raise InputError(problem, "Name a model in the format of transformers.", name)
    return folder, {file: sizes.get(file, 0) for file in weights if not (folder / file).is_file()}


def download(name: str) -> Path:
    """The weights come last, so a snapshot that has them is whole."""
    folder, weights = fetch_description(name)
    return _fetch(name, list(weights)) if weights else folder


def _fetch(name: str, files: list[str], quietly: bool = False) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class Unseen(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

    repository, _, revision = name.partition("@")
    bar = Unseen if quietly else None
    with _explained(name):
        return Path(snapshot_download(repository, revision=revision or None, allow_patterns=files, tqdm_class=bar))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    from huggingface_hub import constants, errors

    try:
        yield
    except errors.GatedRepoError as error:
        remedy = "Accept its terms on its page, then run `hf auth login` or set HF_TOKEN."
        raise InputError("this model is gated, and you have no access to it yet", remedy, name) from error
    except errors.RevisionNotFoundError as error:
        raise InputError("this model has no such revision", "Correct what follows the @.", name) from error
    except errors.RepositoryNotFoundError as error:
        remedy = "Correct the name, or run `hf auth login` if the model is private."
        raise InputError("there is no such folder, and no such model on the hub", remedy, name) from error
    except errors.OfflineModeIsEnabled as error:
        remedy = "Unset it, or name a folder that holds the model."
        raise InputError("this model is not whole in the cache, and HF_HUB_OFFLINE is set", remedy, name) from error
    except (OSError, errors.HTTPError, errors.XetDownloadError) as error:
        cause = str(error).strip().partition("\n")[0]
        remedy = f"Check the connection and the free space in {constants.HF_HUB_CACHE}, then run again."
        raise InputError(f"the download failed or was cut ({cause})", remedy, name) from error
