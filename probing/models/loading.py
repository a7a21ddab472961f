"""Loading any text encoder through transformers, and refusing one that loaded only in part."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, AutoConfig, AutoModel, AutoModelForTextEncoding, AutoTokenizer

from probing.hardware.device import is_out_of_memory
from semlink.io.errors import InputError

_REMEDY = (
    "Name a hub model, or a folder that holds `save_pretrained` of a model and of its tokenizer. "
    "Models that need their own code are not run."
)


@contextmanager
def loading(name: Path | str) -> Iterator[None]:
    """Keeps transformers quiet, and turns what goes wrong into a message."""
    logger = transformers.logging.get_logger()
    level = logger.level
    logger.setLevel(transformers.logging.ERROR)  # its table of unused heads is noise; missing weights are checked here
    hook = transformers.logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
    try:
        yield
    except (OSError, ValueError, RuntimeError, ImportError, MemoryError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        if is_out_of_memory(error):
            remedy = 'Set `precision = "bfloat16"`, or set `max_memory` so that the rest of the model is offloaded.'
            raise InputError(f"memory ran out while the encoder was loaded ({cause})", remedy, name) from None
        if isinstance(error, SafetensorError) or "zip archive" in cause:
            problem = f"the file of weights was cut short or is damaged ({cause})"
            raise InputError(problem, "Delete it, and download or copy it again.", name) from error
        raise InputError(f"the encoder cannot be loaded ({cause})", _REMEDY, name) from error
    finally:
        logger.setLevel(level)
        transformers.logging.set_tqdm_hook(hook)


def load_config(folder: Path) -> Any:
    with loading(folder):
        return AutoConfig.from_pretrained(folder, trust_remote_code=False)


def load_tokenizer(folder: Path) -> Any:
    with loading(folder):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    # Without its files, transformers makes a tokenizer that knows little but the special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise InputError("the encoder's tokenizer has no vocabulary", _REMEDY, folder)
    return tokenizer


def load_model(folder: Path, dtype: torch.dtype, **placement: Any) -> Any:
    with loading(folder):
        kind, config = _recipe(load_config(folder))
        model, report = kind.from_pretrained(
            folder, config=config, dtype=dtype, trust_remote_code=False, output_loading_info=True, **placement
        )
    # No layer's output passes through a pooler, and masked language models are saved without one.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"the checkpoint lacks {len(missing)} weights, such as {missing[0]}", _REMEDY, folder)
    model = text_model(model).eval()
    if report["missing_keys"] and getattr(model, "pooler", None):  # if offloaded, it would be sought in the checkpoint
        model.pooler.forward = lambda states, *_: states
    return model


def random_model(config: Any, dtype: torch.dtype, seed: int) -> Any:
    with torch.random.fork_rng(devices=[]), loading(config.name_or_path):
        torch.default_generator.manual_seed(seed)
        kind, config = _recipe(config)
        model = kind.from_config(config, dtype=dtype, trust_remote_code=False)
    return text_model(model).eval()


def skeleton(config: Any, dtype: torch.dtype) -> Any:
    """The model with the shapes of its weights and no values, which takes no memory."""
    with torch.device("meta"):
        return random_model(config, dtype, 0)


def text_model(model: Any) -> Any:
    """Without any head, and of an encoder-decoder, the encoder."""
    return model.get_encoder() if model.config.is_encoder_decoder else model.base_model


def _recipe(config: Any) -> tuple[Any, Any]:
    """The class that builds no more than the encoder, where there is one, and a configuration for it."""
    config = copy.deepcopy(config)
    if type(config) not in MODEL_FOR_TEXT_ENCODING_MAPPING:
        return AutoModel, config
    config.is_encoder_decoder = False
    return AutoModelForTextEncoding, config
