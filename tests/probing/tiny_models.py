"""Tiny random models of many architectures, each with a tokenizer of a kind that its family uses."""

import json
import string
from functools import cache

import torch
import transformers as tf
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

MAX_LENGTH = 64
LETTERS = string.ascii_letters + string.digits + string.punctuation + "äöüßÄÖÜ"
WORDS = ["the", "a", "dog", "cat", "gave", "book", "to", "was", "by", "and", "she", "he", "it", "saw"]


def _wordpiece(kind, **options):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *LETTERS, *(f"##{c}" for c in LETTERS)]
    return kind(vocab={token: i for i, token in enumerate(dict.fromkeys(tokens))}, do_lower_case=False, **options)


def _byte_level(kind, specials, **options):
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=specials, initial_alphabet=alphabet, show_progress=False)
    learner.train_from_iterator([" ".join(WORDS)], trainer)
    learnt = json.loads(learner.to_str())["model"]
    return kind(vocab=learnt["vocab"], merges=[tuple(pair) for pair in learnt["merges"]], **options)


def _unigram(kind, specials, **options):
    pieces = [(token, 0.0) for token in specials] + [(f"▁{word}", -1.0) for word in WORDS]
    return kind(vocab=pieces + [(letter, -5.0) for letter in "▁" + LETTERS], **options)


def _with_byte_fallback(kind, specials, **options):
    """SentencePiece's BPE, which spells an unknown character in bytes."""
    merges = [(f"▁{word}"[:end], f"▁{word}"[end]) for word in WORDS for end in range(1, len(word) + 1)]
    tokens = [*specials, *(f"<0x{byte:02X}>" for byte in range(256)), "▁", *LETTERS, *map("".join, merges)]
    vocabulary = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    return kind(vocab=vocabulary, merges=list(dict.fromkeys(merges)), **options)


_ROBERTA_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
TOKENIZERS = {
    "wordpiece": lambda: _wordpiece(tf.BertTokenizer),
    "roberta": lambda: _byte_level(tf.RobertaTokenizer, _ROBERTA_SPECIALS),
    "xlm-roberta": lambda: _unigram(tf.XLMRobertaTokenizer, _ROBERTA_SPECIALS),
    "t5": lambda: _unigram(tf.T5Tokenizer, ["<pad>", "</s>", "<unk>"], extra_ids=0, model_max_length=MAX_LENGTH),
    "gpt2": lambda: _byte_level(tf.GPT2Tokenizer, ["<|endoftext|>"], padding_side="left"),
    "end only": lambda: _byte_level(tf.Qwen2Tokenizer, ["<|endoftext|>"]),
    "llama": lambda: _with_byte_fallback(tf.LlamaTokenizer, ["<unk>", "<s>", "</s>"], add_bos_token=True),
    "gemma": lambda: _with_byte_fallback(
        tf.GemmaTokenizer, ["<pad>", "<eos>", "<bos>", "<unk>", "<mask>"], add_bos_token=True
    ),
    "bytes": lambda: tf.ByT5Tokenizer(extra_ids=0, model_max_length=MAX_LENGTH),
}

_OFFSET_POSITIONS = {"max_position_embeddings": MAX_LENGTH + 2, "type_vocab_size": 1}
_EXPERTS = {"num_local_experts": 4, "num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
# Each family's tokenizer, and what its configuration needs beside the usual sizes.
ENCODERS = {
    "bert": ("wordpiece", {}),
    "distilbert": ("wordpiece", {}),
    "electra": ("wordpiece", {"embedding_size": 16}),
    "convbert": ("wordpiece", {"embedding_size": 16}),
    "fnet": ("wordpiece", {}),
    "modernbert": ("roberta", {"local_attention": 8, "cls_token_id": 0, "sep_token_id": 2}),
    "roberta": ("roberta", _OFFSET_POSITIONS),
    "bart": ("roberta", {"decoder_layers": 1, "decoder_attention_heads": 2}),
    "xlm-roberta": ("xlm-roberta", _OFFSET_POSITIONS),
    "albert": ("xlm-roberta", {}),
    "deberta-v2": ("xlm-roberta", {"relative_attention": True}),
    "t5": ("t5", {}),
    "mt5": ("t5", {}),
}
DECODERS = {
    "gpt2": ("gpt2", {}),
    "gpt_neox": ("gpt2", {}),
    "opt": ("gpt2", {}),
    "bloom": ("gpt2", {}),
    "falcon": ("gpt2", {}),
    "olmo2": ("gpt2", {}),
    "smollm3": ("gpt2", {}),
    "qwen2": ("end only", {}),
    "qwen3_moe": ("end only", _EXPERTS),
    "llama": ("llama", {}),
    "mistral": ("llama", {"sliding_window": 4}),
    "phi3": ("llama", {}),
    "gemma2": ("gemma", {}),
    "gemma3_text": ("gemma", {}),
}
FAMILIES = ENCODERS | DECODERS
_WITH_A_HEAD = {"bert": tf.AutoModelForMaskedLM, "gpt2": tf.AutoModelForCausalLM, "llama": tf.AutoModelForCausalLM}


@cache
def tiny_tokenizer(kind):
    return TOKENIZERS[kind]()


def tiny_config(family, tokenizer, layers=3, hidden=32, **changes):
    kind = tf.CONFIG_MAPPING[family]
    usual = {"vocab_size": len(tokenizer), "num_hidden_layers": layers, "initializer_range": 0.2}
    usual |= {"num_attention_heads": 2, "num_key_value_heads": 2, "max_position_embeddings": MAX_LENGTH}
    usual |= dict.fromkeys(["hidden_size", "word_embed_proj_dim"], hidden)
    usual |= dict.fromkeys(["head_dim", "d_kv"], hidden // 2)
    inner = ["intermediate_size", "hidden_dim", "d_ff", "ffn_dim", "encoder_ffn_dim", "decoder_ffn_dim"]
    usual |= dict.fromkeys(inner, 2 * hidden)
    usual |= {f"{role}_token_id": getattr(tokenizer, f"{role}_token_id") for role in ("pad", "bos", "eos")}
    known = {*kind.__dataclass_fields__, *kind.attribute_map}
    return kind(**{key: value for key, value in usual.items() if key in known} | changes)


def tiny_model(family="bert", layers=3, hidden=32, seed=0, tokenizer=None, **changes):
    """The pair of a model and its tokenizer."""
    kind, settings = FAMILIES.get(family, ("wordpiece", {}))
    tokenizer = tiny_tokenizer(tokenizer or kind)
    torch.manual_seed(seed)
    config = tiny_config(family, tokenizer, layers, hidden, **settings | changes)
    return _WITH_A_HEAD.get(family, tf.AutoModel).from_config(config).eval(), tokenizer


def save_tiny_model(folder, family="bert", layers=3, hidden=32, seed=0, **changes):
    for part in tiny_model(family, layers, hidden, seed, **changes):
        part.save_pretrained(folder)
    return folder
