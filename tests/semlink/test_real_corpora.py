"""The readers against counts that were made of the real files by other means."""

from collections import Counter

import pytest

from semlink.align.place_ratings import place_ratings
from semlink.readers import SplitFiles, read_corpus
from semlink.readers.nli import read_pairs
from semlink.readers.protoroles import read_ratings
from semlink.readers.source_ids import name_sentences
from semlink.records import ROOT, Sentence

SPLITS = ("train", "dev", "test")


def sizes(sentences):
    return len(sentences), sum(len(s.words) for s in sentences), sum(len(s.predicates) for s in sentences)


@pytest.fixture(scope="module")
def ewt(shared_data):
    return read_corpus("up1", [SplitFiles(s, shared_data / f"up-english-ewt/en_ewt-up-{s}.conllu") for s in SPLITS])


@pytest.fixture(scope="module")
def wsj(shared_data):
    folder = shared_data / "wsj-sample"
    return read_corpus("conll2009", [SplitFiles(s, folder / f"{s}.txt", folder / f"{s}.source_ids") for s in SPLITS])


@pytest.mark.parametrize(
    ("split", "counts"),
    [
        ("train", (12_543, 204_585, 40_482, 20_684, 37_543)),
        ("dev", (2_002, 25_148, 4_977, 2_460, 4_340)),
        ("test", (2_077, 25_096, 4_799, 2_353, 4_225)),
    ],
)
def test_ewt_sizes(ewt, split, counts):
    sentences = [sentence for sentence in ewt if sentence.split == split]
    verbs = [p for sentence in sentences for p in sentence.predicates if p.is_verb and p.numbered]
    assert (*sizes(sentences), len(verbs), sum(len(verb.numbered) for verb in verbs)) == counts


def test_ewt_oddities(ewt):
    words = {word for sentence in ewt for word in sentence.words}
    assert {"#", '"', "_", "None"} <= words
    assert max(map(len, words)) == 473
    assert sum(not sentence.annotated for sentence in ewt) == 44
    assert {sentence.genre for sentence in ewt} == {"answers", "email", "newsgroup", "reviews", "weblog"}
    assert sum(len({a.pb for a in p.numbered}) < len(p.numbered) for s in ewt for p in s.predicates) == 935


def test_wsj_sample(wsj):
    assert sizes(wsj) == (3_253, 80_309, 7_701)
    assert not any(sentence.predicted for sentence in wsj)


def test_conll2009_trial_files(shared_data):
    english, german = (
        read_corpus("conll2009", [SplitFiles("dev", shared_data / f"conll2009-trial/CoNLL2009-ST-{name}-trial.txt")])
        for name in ("English", "German")
    )
    assert sizes(english) == (18, 488, 101)
    assert sum(s.gold.tags[p.position].startswith("N") and not p.is_verb for s in english for p in s.predicates) == 57
    assert sizes(german)[::2] == (400, 188)
    assert sum(sentence.gold.lemmas.count("_") for sentence in german) == 1_087
    assert max(a.pb for s in german for p in s.predicates for a in p.numbered) == "A6"
    assert any(sentence.gold.heads.count(ROOT) > 1 for sentence in german)


@pytest.mark.parametrize(("name", "count"), [("train", 39_279), ("dev", 1_334), ("test", 2_399), ("test-ood", 425)])
def test_source_id_lists(shared_data, name, count):
    sentences = [Sentence("train", "", [], None) for _ in range(count)]
    name_sentences(sentences, shared_data / f"source-ids/{name}.source_ids", shared_data)
    assert len({sentence.id for sentence in sentences}) == count


@pytest.mark.parametrize(("split", "count"), [("dev", 799), ("test", 977)])
def test_german_gsd(shared_data, split, count):
    folder = shared_data / "up-german-gsd"
    files = SplitFiles(split, folder / f"de_gsd-up-{split}.conllup", ud=folder / f"de_gsd-ud-{split}.conllu")
    assert [sentence.annotated for sentence in read_corpus("up2", [files])] == [True] * count


def test_spr1(shared_data, wsj):
    ratings = read_ratings("spr1", shared_data / "spr1/protoroles_eng_pb.tar.gz")
    table = ratings.to_pandas()
    assert (len(table), table["property"].nunique()) == (175_284, 18)
    arguments = table[table["property"] == "volition"]
    assert Counter(arguments["split"]) == {"train": 7_800, "dev": 969, "test": 969}
    assert (arguments.groupby("sentence_id")["split"].nunique() > 1).sum() == 1_387
    ids = {name for path in (shared_data / "source-ids").iterdir() for name in path.read_text().split()}
    assert arguments["sentence_id"].isin(ids).sum() == 8_424
    statuses = Counter(place_ratings(ratings, wsj)["status"].to_pylist())
    assert statuses["placed"] > 0.95 * (175_284 - statuses["sentence-not-in-corpus"]) > 0


def test_uds(shared_data, ewt):
    table = place_ratings(read_ratings("uds", shared_data / "uds/protoroles.zip"), ewt).to_pandas()
    pairs = table[table["property"] == "changes_possession"]
    assert Counter(pairs["split"]) == {"train": 4_874, "dev": 632, "test": 582}
    assert table["property"].nunique() == 14 + 4
    assert (table["value"].min(), table["value"].max()) == (1, 5)
    assert set(table[table["status"] != "placed"]["sentence_id"]) == {ewt[9_480].id}


def test_snli_subset(shared_data):
    table = read_pairs("snli", {split: shared_data / f"snli-subset/{split}.tsv" for split in SPLITS})
    assert Counter(table["split"].to_pylist()) == {"train": 1_666, "dev": 200, "test": 400}
