"""Counts and head agreement on real corpora, as docs/data.md gives them."""

import pytest

from semlink.corpus.heads import find_heads, span_head
from semlink.corpus.spans import PARTS_OF_THE_PREDICATE
from semlink.readers import SplitFiles, read_corpus
from semlink.readers.joins import join_spans, join_trees
from semlink.records import Syntax

FUNCTION_WORDS = ("case", "mark", "aux", "cop")


def read_test(format, path, source_ids=None):
    return read_corpus(format, [SplitFiles("test", path, source_ids)])


def counts(sentences):
    joined = [sentence for sentence in sentences if sentence.constituents]
    predicates = [predicate for sentence in joined for predicate in sentence.predicates]
    spans = sum(span.label not in PARTS_OF_THE_PREDICATE for predicate in predicates for span in predicate.spans)
    return len(joined), len(predicates), spans


@pytest.mark.parametrize(
    ("format", "name", "expected"),
    [("conll2005", "example.conll", (1, 2, 4)), ("conll2012", "example.gold_conll", (4, 6, 15))],
)
def test_layout_samples(shared_data, format, name, expected):
    assert counts(read_test(format, shared_data / "layout-samples" / format / name)) == expected


def test_wsj_is_the_same_in_both_layouts_and_has_the_heads_of_its_conversion(shared_data):
    ids = shared_data / "wsj-sample/test.source_ids"
    new = read_test("conll2012", shared_data / "wsj-spans/test.gold_conll")
    old = read_test("conll2005", shared_data / "wsj-spans/test.conll05", ids)
    assert counts(new) == (410, 925, 2461)
    assert [(s.id, s.words, s.gold, s.predicates) for s in new] == [(s.id, s.words, s.gold, s.predicates) for s in old]
    agree = [
        any((other.position, other.pb) == (argument.position, argument.pb) for other in theirs.arguments)
        for sentence, converted in zip(new, read_test("conll2009", shared_data / "wsj-sample/test.txt"), strict=True)
        if sentence.words == converted.words
        for ours, theirs in zip(sentence.predicates, converted.predicates, strict=True)
        for argument in ours.numbered
    ]
    assert (len(agree), round(sum(agree) / len(agree), 3)) == (1205, 0.905)


def test_ewt_joins_its_skeletons_and_has_the_heads_of_ud(shared_data):
    sentences = read_test("up1", shared_data / "up-english-ewt/en_ewt-up-test.conllu")
    joins = join_spans(sentences, [shared_data / "ewt-propbank/ewt-gold-skel.tar.gz"])
    assert (counts(sentences), joins["test", "sentence", "not-in-source"]) == ((2062, 4799, 9329), 15)
    same, nearly = [], []
    for sentence in filter(lambda sentence: sentence.constituents, sentences):
        ud = sentence.gold
        by_rule = Syntax([], ud.tags, [], find_heads(ud.tags, sentence.constituents), [])
        for predicate in filter(lambda predicate: predicate.is_verb, sentence.predicates):
            for span in {argument.span for argument in predicate.numbered}:
                word, theirs = span_head(by_rule, *span), [a.position for a in predicate.numbered if a.span == span]
                same.append(word in theirs)
                nearly.append(same[-1] or (ud.heads[word] in theirs and ud.deprels[word].startswith(FUNCTION_WORDS)))
    assert (len(same), round(sum(same) / len(same), 3), round(sum(nearly) / len(same), 3)) == (4156, 0.797, 0.983)


def test_sud_joins_ud(shared_data):
    sentences = read_test("conllu", shared_data / "sequoia/fr_sequoia-ud-test.conllu")
    joins = join_trees(sentences, "sud", sorted(shared_data.glob("sequoia/sud/*.conllu")))
    assert joins == {("test", "sentence", "joined"): 456, (None, "sentence", "not-in-corpus"): 3099 - 456}
