from pathlib import Path

from semlink.corpus.tables import load_corpus, to_tables
from semlink.parquet import write_tables
from semlink.records import Argument, Elided, Predicate, Sentence, Span, Syntax


def syntax(*heads):
    return Syntax(["dog", "bark"], ["NNS", "VBP"], ["_", "_"], list(heads), ["a", "b"])


def test_every_field_survives_parquet_and_none_is_not_empty(tmp_path):
    barks = Predicate(1, "bark.01", True, [Argument(0, "A0", span=(0, 1))], spans=[Span(0, 1, "A0"), Span(1, 2, "V")])
    full = Sentence("dev", "b", ["Dogs", "bark"], syntax(1, -1), predicates=[barks], spaces=[False, True])
    full.constituents, full.trees = [Span(0, 2, "S"), Span(0, 1, "NP")], {"sud.2": syntax(-1, 0)}
    full.syntax_origin, full.elided = "predicted", [Elided("bark", "bark.01"), Elided("bark", "bark.01", "A0", "Dogs")]
    barks.arguments[0].thematic_role = "agt"
    bare = Sentence("dev", "a", ["Dogs", "bark"], syntax(1, -1), None, [Predicate(1, None, True, [Argument(0, "A0")])])
    flat = Sentence("dev", "c", ["Dogs", "bark"], syntax(1, -1), constituents=[])
    write_tables(to_tables([bare, full, flat]), tmp_path)
    assert load_corpus(tmp_path) == [bare, full, flat]


def test_tables_without_the_newer_columns_load():
    sentences = load_corpus(Path(__file__).parents[1] / "stored/format-1/outputs/corpora/en")
    assert any(predicate.arguments for sentence in sentences for predicate in sentence.predicates)
    assert all(s.constituents is None and s.spaces is None and s.syntax_origin == "gold" for s in sentences)
