from collections import Counter
from dataclasses import replace

import pytest

from pipeline.sample import DATA
from pipeline.sample.files import write_sample
from semlink.align.label_corpus import label_corpus
from semlink.align.place_ratings import place_ratings
from semlink.corpus.heads import find_heads, span_head
from semlink.corpus.ledger import build_ledger
from semlink.lexicon.files import MapFiles
from semlink.lexicon.lookup import Lexicon
from semlink.lexicon.tables import parse_maps
from semlink.readers import SplitFiles, read_corpus
from semlink.readers.joins import join_spans
from semlink.readers.nli import read_pairs
from semlink.readers.protoroles import read_ratings
from semlink.records import SPLITS
from tasks.datasets import build_datasets


@pytest.fixture(scope="module")
def english():
    names = ("vnpbMappings", "VNC-FNF.s", "VN-FNRoleMapping.txt", "instances.okay")
    lexicon = Lexicon.from_tables(parse_maps(MapFiles(*(DATA / "semlink" / name for name in names))))
    splits = [SplitFiles(split, DATA / f"en/{split}.txt", DATA / f"en/{split}.source_ids") for split in SPLITS]
    sentences = read_corpus("conll2009", splits)
    join_spans(sentences, [DATA / "en/spans.gold_skel"])
    return label_corpus(sentences, lexicon, "instances", None)


def test_the_shipped_files_are_what_the_grammar_writes(tmp_path):
    def contents(folder):
        return {p.relative_to(folder): p.read_text(encoding="utf-8") for p in folder.rglob("*") if p.is_file()}

    write_sample(tmp_path)
    assert contents(tmp_path) == contents(DATA), "run `python -m pipeline.sample`"


def test_english_gives_every_dataset_and_agrees_with_the_ledger(english):
    ratings = place_ratings(read_ratings("spr1", DATA / "en/spr.tsv"), english.sentences)
    pairs = read_pairs("snli", {split: DATA / f"en/nli-{split}.tsv" for split in ("train", "dev")})
    built = {b.task: b for b in build_datasets(english.sentences, has_roles=True, ratings=ratings, pairs=pairs)}
    assert [dataset.skipped for dataset in built.values()] == [None] * 23
    ledger = build_ledger(english.sentences, has_roles=True, provisional=True).to_pylist()
    probed = {row["split"]: row["count"] for row in ledger if (row["unit"], row["reason"]) == ("argument", "probed")}
    assert Counter(built["role.pb"].table["split"].to_pylist()) == probed
    assert set(probed) == set(SPLITS)


def test_english_has_the_hard_cases(english):
    predicates = [(sentence, p) for sentence in english.sentences for p in sentence.predicates]
    offsets = {p.semlink_terminal - p.position for _, p in predicates if p.semlink_terminal is not None}
    assert min(offsets) < 0 < max(offsets)
    assert (
        {p.roleset for _, p in predicates if p.is_verb} >= {p.roleset for _, p in predicates if not p.is_verb} != set()
    )
    assert len({s.gold.lemmas[p.position] for s, p in predicates if p.is_complete and s.split == "train"}) >= 50
    assert {"ambiguous", "no-candidate"} <= set(english.tables["instances"]["status"].to_pylist())
    assert {case.kind for case in english.cases} == {"instance", "roleset"}


def test_every_english_span_is_a_phrase_whose_head_by_rule_is_the_grammars(english):
    for sentence in english.sentences:
        by_rule = replace(sentence.gold, heads=find_heads(sentence.gold.tags, sentence.constituents))
        phrases = {span[:2] for span in sentence.constituents}
        for argument in (argument for predicate in sentence.predicates for argument in predicate.arguments):
            assert argument.span in phrases or argument.pb == "AM-MOD"
            assert span_head(by_rule, *argument.span) == argument.position


def test_german_has_the_word_and_role_tasks():
    german = read_corpus("sr3de", [SplitFiles(split, DATA / f"de/PB/sr3de_{split}.conll") for split in SPLITS[:3]])
    assert sum(built.table is not None for built in build_datasets(german, has_roles=True)) == 8
