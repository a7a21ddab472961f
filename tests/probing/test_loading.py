"""Models in folders: their precision, their shards, spreading them, and what is refused."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers as tf
from safetensors.torch import load_file, save_file

from probing.models.origin import origin_of
from probing.models.text import Text
from probing.models.vectors import encode
from probing.settings import Encoding
from semlink.io.errors import InputError
from tests.probing.plain_encoder import assert_same, plain_vectors
from tests.probing.tiny_models import save_tiny_model, tiny_model

WORDS = ["the", "dog", "saw", "Mary"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("llama"), "llama")


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


def vectors(folder, **settings):
    return encode(folder, [WORDS], device="cpu", **settings)[0]


def change_config(folder, **changes):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | changes))


@pytest.mark.parametrize(
    ("saved", "has_instructions", "meant"),
    [
        ("float32", True, "float32"),
        ("bfloat16", True, "bfloat16"),
        ("bfloat16", False, "float32"),
        ("float16", True, "float32"),
    ],
)
def test_auto_is_the_checkpoints_precision_unless_that_is_slow(folder, saved, has_instructions, meant, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_instructions})
    change_config(folder, dtype=saved)
    assert origin_of(folder, Encoding(), "cpu").precision == meant


def test_bfloat16_is_near_float32_and_near_a_plain_call(folder):
    model, tokenizer = tf.AutoModel.from_pretrained(folder, dtype=torch.bfloat16), tiny_model("llama")[1]
    half, plain = vectors(folder, precision="bfloat16"), plain_vectors(model, tokenizer, WORDS, "last", causal=True)
    assert np.array_equal(half[:, 0], plain[:, 0])
    assert 1e-3 < np.linalg.norm(half - vectors(folder)) / np.linalg.norm(half) < 0.05
    assert np.linalg.norm(half - plain) / np.linalg.norm(half) < 0.02


@pytest.mark.parametrize("family", ["llama", "gpt2", "bert"])
@pytest.mark.parametrize("random_seed", [None, 1])
def test_a_sharded_model_over_the_memory_cap_is_offloaded(family, random_seed, tmp_path):
    model, tokenizer = tiny_model(family, layers=6)
    model.save_pretrained(tmp_path, max_shard_size="100KB")
    tokenizer.save_pretrained(tmp_path)
    found, held = [], []
    for cap in (None, {"cpu": "150KB"}):
        with origin_of(tmp_path, Encoding(max_memory=cap), "cpu").running(random_seed) as encoder:
            found.append(next(encoder.read({Text.of(WORDS): [(0, 1), (3, 4)]})).vectors)
            held.append(sum(weight.nbytes for weight in encoder.model.parameters() if not weight.is_meta))
    assert held[1] <= 150_000 < held[0]
    assert_same(*found)

    (shard := sorted(tmp_path.glob("*.safetensors"))[1]).unlink()
    with pytest.raises(InputError, match=f"lacks {shard.name}"):
        vectors(tmp_path)


@pytest.mark.parametrize(("cap", "cause"), [({"gpu": "1GB"}, "names 'gpu'"), ({"cpu": "lots"}, "'lots' is not a size")])
def test_a_wrong_memory_cap_is_refused(original, cap, cause):
    with pytest.raises(InputError, match=cause):
        vectors(original, max_memory=cap)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError("CUDA"), RuntimeError("MPS backend out of memory")])
def test_memory_that_runs_out_in_loading_has_a_remedy(original, error, monkeypatch):
    def exhaust(*arguments, **options):
        raise error

    monkeypatch.setattr(tf.LlamaModel, "from_pretrained", exhaust)
    with pytest.raises(InputError, match=r"memory ran out.*max_memory"):
        vectors(original)


def test_a_file_of_weights_that_was_cut_is_named_as_such(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        vectors(folder)


def test_a_checkpoint_with_missing_weights_is_refused(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({key: value for key, value in weights.items() if "layers.1." not in key}, folder / "model.safetensors")
    with pytest.raises(InputError, match="lacks 9 weights"):
        vectors(folder)


def test_a_tokenizer_without_its_vocabulary_is_refused(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="tokenizer"):
        vectors(folder)


def test_a_models_code_is_not_run(folder):
    change_config(folder, model_type="mine", auto_map={"AutoConfig": "mine.Config", "AutoModel": "mine.Model"})
    (folder / "mine.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="own code"):
        vectors(folder)
    assert not (folder / "ran").exists()


def test_a_tokenizer_that_is_only_a_sentencepiece_file_loads(tmp_path):
    import sentencepiece

    tiny_model("deberta-v2")[0].save_pretrained(tmp_path)
    names = {
        f"{role}_piece": f"[{name}]" for role, name in {"pad": "PAD", "bos": "CLS", "eos": "SEP", "unk": "UNK"}.items()
    }
    with (tmp_path / "spm.model").open("wb") as file:
        options = {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3, "hard_vocab_limit": False, "minloglevel": 2}
        lines = iter([" ".join(WORDS), "quick brown foxes jump"] * 5)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines, model_writer=file, vocab_size=60, **options, **names
        )
    pair = tf.AutoModel.from_pretrained(tmp_path), tf.AutoTokenizer.from_pretrained(tmp_path)
    assert_same(vectors(tmp_path), plain_vectors(*pair, WORDS, "first", causal=False))
