from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from semlink.align.monotone import MARGIN, Mention, choose, place
from tests.semlink.small_lexicon import sentence


def mention(terminal, roleset="plan.01", labels="A0"):
    return Mention(terminal, roleset, roleset.split(".")[0], frozenset(labels.split()), all_labels=True)


def outcome(mentions, text, *predicates):
    return [p.status if p.position is None else p.position for p in place(mentions, sentence("s", text, *predicates))]


@settings(max_examples=400)
@given(st.lists(st.dictionaries(st.integers(0, 4), st.integers(-4, 14), max_size=3), max_size=4))
def test_agrees_with_exhaustive_search(scores):
    totals = {}
    for pairing in product(*([None, *row] for row in scores)):
        used = [position for position in pairing if position is not None]
        if used == sorted(set(used)):
            totals[pairing] = sum(row.get(position, 0) for row, position in zip(scores, pairing, strict=True))
    near_best = [pairing for pairing, total in totals.items() if max(totals.values()) - total < MARGIN]
    for index, placement in enumerate(choose(scores)):
        options = {pairing[index] for pairing in near_best}
        assert (placement.status == "ambiguous") <= (len(options) > 1)
        assert placement.position == (options.pop() if len(options) == 1 else None)


@given(st.lists(st.tuples(st.sampled_from(["go", "run"]), st.integers(0, 2)), min_size=1, max_size=8), st.randoms())
def test_traces_do_not_move_a_fully_annotated_sentence(verbs, random):
    text = " ".join(f"it {lemma}" for lemma, _ in verbs)
    predicates = [(2 * i + 1, f"{lemma}.01", {0: "A0"}) for i, (lemma, _) in enumerate(verbs)]
    pairs = [(mention(p + sum(n for _, n in verbs[: i + 1]), name), p) for i, (p, name, _) in enumerate(predicates)]
    random.shuffle(pairs)
    assert outcome([m for m, _ in pairs], text, *predicates) == [position for _, position in pairs]


def test_equally_good_pairings_are_not_guessed():
    twice = ("we plan and plan", (1, "plan.01", {0: "A0"}), (3, "plan.01", {0: "A0"}))
    assert outcome([mention(2)], *twice) == ["ambiguous"]
    assert outcome([mention(1), mention(2)], "we plan", (1, "plan.01", {0: "A0"})) == ["ambiguous"] * 2


def test_labels_and_senses_decide_where_the_terminal_cannot():
    assert outcome(
        [mention(2, labels="A1")], "we plan it plan", (1, "plan.01", {0: "A0"}), (3, "plan.01", {2: "A1"})
    ) == [3]
    assert outcome([mention(2)], "we plan it plan", (1, "plan.01", {0: "A0"}), (3, "plan.02", {0: "A0"})) == [1]


def test_unlisted_labels_are_no_evidence_when_the_list_is_partial():
    partial = Mention(2, "plan.01", "plan", frozenset({"A0"}))
    predicates = (1, "plan.01", {0: "A0"}), (3, "plan.01", {0: "A0", 2: "A1"})
    assert outcome([partial], "we plan it plan", *predicates) == ["ambiguous"]


def test_a_noun_on_the_terminal_does_not_take_the_verbs_instance():
    noun = (1, "plan.01", {0: "A0"}, "NN")
    assert outcome([mention(1)], "our plan says we plan", noun, (4, "plan.02", {3: "A1"})) == [4]
    unmarked = sentence("s", "our plan says we plan", noun)
    unmarked.gold.tags[4] = "VBP"
    assert place([mention(1)], unmarked)[0].status == "weak-evidence"


def test_a_wrong_tag_is_no_veto():
    assert outcome([mention(2)], "we plan", (1, "plan.01", {0: "A0"}, "NN")) == [1]


def test_each_miss_has_its_own_status():
    predicates = (1, "plan.01", {0: "A0"}), (3, "go.01", {0: "A0"})
    mentions = [mention(1), mention(9, "plan.02"), mention(3, "go.01"), mention(4, "sing.01")]
    assert outcome(mentions, "we plan and go", *predicates) == [1, "displaced", 3, "no-candidate"]
