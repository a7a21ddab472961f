"""Tiny random models of six families, each with a tokenizer of its family's kind."""

import json
import string

import torch
import transformers as tf
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "gpt2", "t5")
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


def save_tiny_model(folder, family="bert", layers=3, hidden=32, seed=0):
    size = {"hidden_size": hidden, "num_hidden_layers": layers, "num_attention_heads": 2}
    bert = size | {"intermediate_size": 2 * hidden, "max_position_embeddings": MAX_LENGTH, "initializer_range": 0.2}
    roberta = bert | {"max_position_embeddings": MAX_LENGTH + 2, "type_vocab_size": 1}
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer, model, settings = {
        "bert": lambda: (_wordpiece(tf.BertTokenizer), tf.BertForMaskedLM, bert),
        "distilbert": lambda: (
            _wordpiece(tf.DistilBertTokenizer),
            tf.DistilBertModel,
            size | {"hidden_dim": 2 * hidden, "max_position_embeddings": MAX_LENGTH},
        ),
        "roberta": lambda: (_byte_level(tf.RobertaTokenizer, specials), tf.RobertaModel, roberta),
        "xlm-roberta": lambda: (_unigram(tf.XLMRobertaTokenizer, specials), tf.XLMRobertaModel, roberta),
        "gpt2": lambda: (
            _byte_level(tf.GPT2Tokenizer, ["<|endoftext|>"], padding_side="left"),
            tf.GPT2LMHeadModel,
            size | {"n_positions": MAX_LENGTH, "bos_token_id": 0, "eos_token_id": 0},
        ),
        "t5": lambda: (
            _unigram(tf.T5Tokenizer, ["<pad>", "</s>", "<unk>"], extra_ids=0, model_max_length=MAX_LENGTH),
            tf.T5ForConditionalGeneration,
            size | {"d_ff": 2 * hidden, "d_kv": hidden // 2},
        ),
    }[family]()
    torch.manual_seed(seed)
    model(model.config_class(vocab_size=len(tokenizer), **settings)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
