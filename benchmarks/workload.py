"""A study of invented words with the sizes of Kuznetsov and Gurevych's Table 2, and a random BERT-base to run it."""

import json
from itertools import islice, product
from pathlib import Path

import numpy as np
import transformers as tf

from tasks.registry import SPR_TASKS

WORDS, RATED_WORDS, PAIRS = 312_200, 135_000, 2_490
WORDS_PER_ARGUMENT, WORDS_PER_RATING = 13, 14
PAPERS_LENGTH = 27.6
TAGS, RELATIONS, ROLES = 48, 45, {"PB": 5, "VN": 23, "FN": 189}
# Under Zipf's law, the 250 commonest types then cover 56% of words, and a word has 1.25 pieces.
TYPES, WHOLE_TYPES = 30_000, 2_000

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_STEMS = ["".join(parts) for parts in islice(product(_SYLLABLES, repeat=2), WHOLE_TYPES)]
_VOCABULARY = np.array(
    [*_STEMS, *islice((stem + ending for ending in _SYLLABLES for stem in _STEMS), TYPES - WHOLE_TYPES)]
)
_ZIPF = np.cumsum(1 / np.arange(1, TYPES + 1))


def save_random_bert(folder: Path, **config: int) -> Path:
    """BERT-base unless `config` says otherwise. Its speed is that of the trained model."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_STEMS, *(f"##{ending}" for ending in _SYLLABLES)]
    tf.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}, model_max_length=512).save_pretrained(folder)
    tf.BertModel(tf.BertConfig(vocab_size=len(pieces), **config)).save_pretrained(folder)
    return folder


def invent_sentences(random: np.random.Generator, words: float, mean_length: float) -> list[list[str]]:
    lengths = random.gamma(5.5, mean_length / 5.5, max(10, round(words / mean_length))).round().clip(3, 300)
    return [_VOCABULARY[np.searchsorted(_ZIPF, random.random(int(n)) * _ZIPF[-1])].tolist() for n in lengths]


def write_study(
    folder: Path, encoder: Path, scale: float, mean_length: float = PAPERS_LENGTH, settings: str = "controls = []\n"
) -> Path:
    """All 20 tasks and one seed. Rated sentences and pairs share no text with the corpus."""
    random = np.random.default_rng(0)
    for split, share in {"train": 0.92, "dev": 0.03, "test": 0.05}.items():
        sentences = invent_sentences(random, scale * share * WORDS, mean_length)
        blocks = [_conll_blocks(random, words) for words in sentences]
        for formalism in ROLES:
            (folder / formalism).mkdir(parents=True, exist_ok=True)
            (folder / formalism / f"{split}.conll").write_text("\n".join(block[formalism] for block in blocks))
    with (folder / "spr.json").open("w") as file:
        for number, words in enumerate(invent_sentences(random, scale * RATED_WORDS, mean_length)):
            rated = [
                {"pred_idx": 0, "arg_idx": i + 1}
                | {
                    "responses": [
                        {"spr_property": name, "response": int(random.integers(1, 6))} for name in SPR_TASKS.values()
                    ]
                }
                for i in range(max(1, round(len(words) / WORDS_PER_RATING)))
            ]
            print(json.dumps({"tokens": words, "sent_id": f"s{number}", "spr1": rated}), file=file)
    halves = [" ".join(words) for words in invent_sentences(random, scale * PAIRS * 2 * 14, 14)]
    labels = random.choice(["entailment", "neutral", "contradiction"], len(halves))
    pairs = [("sentence1", "sentence2", "gold_label"), *zip(halves[::2], halves[1::2], labels, strict=False)]
    (folder / "nli.tsv").write_text("".join("\t".join(pair) + "\n" for pair in pairs))
    study = folder / f"{folder.name}.toml"
    study.write_text(f"""\
encoders = [{json.dumps(str(encoder))}]
seeds = [1]
{settings}
[corpora.en]
format = "sr3de"
train = "PB/train.conll"
dev = "PB/dev.conll"
test = "PB/test.conll"
spr = {{ format = "spr1-json", path = "spr.json" }}
nli = {{ format = "snli", train = "nli.tsv" }}
""")
    return study


def _conll_blocks(random: np.random.Generator, words: list[str]) -> dict[str, str]:
    """The first word is the verb, and its arguments follow it."""
    arguments = max(1, round(len(words) / WORDS_PER_ARGUMENT))
    starts = []
    for i, word in enumerate(words):
        tag = f"N{random.integers(TAGS - 1)}" if i else "V"
        head, relation = random.integers(i) + 1 if i else 0, f"R{random.integers(RELATIONS)}"
        sense = "_\t_" if i else f"Y\t{word}.01"
        starts.append(f"{i + 1}\t{word}\t{word}\t_\t{tag}\t_\t_\t_\t{head}\t_\t{relation}\t_\t{sense}\t")
    return {
        formalism: "".join(
            f"{start}{f'A{random.integers(count)}' if 0 < i <= arguments else '_'}\n" for i, start in enumerate(starts)
        )
        for formalism, count in ROLES.items()
    }
