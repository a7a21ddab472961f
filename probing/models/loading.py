"""Loading any text encoder through transformers, and refusing one that loaded only in part."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, AutoConfig, AutoModel, AutoModelForTextEncoding, AutoTokenizer

from semlink.io.errors import InputError

_REMEDY = (
    "Name a hub model that this machine can reach, or a folder that holds `save_pretrained` of a model and of its "
    "tokenizer. Models that need their own code are not run."
)


@contextmanager
def _loading(source: Path | str) -> Iterator[None]:
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # its table of unused heads is noise; missing weights are checked here
    if isinstance(source, Path):
        transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, RuntimeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"the encoder cannot be loaded ({cause})", _REMEDY, source) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
        transformers.logging.enable_progress_bar()


def load_model(
    source: Path | str, precision: str = "float32", random_seed: int | None = None, revision: str = "main"
) -> Any:
    """The frozen model; of an encoder-decoder, the encoder."""
    with _loading(source):
        config = AutoConfig.from_pretrained(source, revision=revision, trust_remote_code=False)
        auto: Any = AutoModelForTextEncoding if type(config) in MODEL_FOR_TEXT_ENCODING_MAPPING else AutoModel
        options = {"dtype": getattr(torch, precision), "trust_remote_code": False}
        if random_seed is not None:
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(random_seed)
                model = auto.from_config(config, **options)
        else:
            model, report = auto.from_pretrained(source, revision=revision, output_loading_info=True, **options)
            # No layer's output passes through a pooler, and masked language models are saved without one.
            if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
                raise InputError(f"the checkpoint lacks {len(missing)} weights, such as {missing[0]}", _REMEDY, source)
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    return model.eval().requires_grad_(False)


def load_tokenizer(source: Path | str, *, revision: str = "main") -> Any:
    with _loading(source):
        tokenizer = AutoTokenizer.from_pretrained(
            source, revision=revision, trust_remote_code=False, split_special_tokens=True
        )
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError("the encoder has no tokenizer that the tokenizers library can run", _REMEDY, source)
    return tokenizer
