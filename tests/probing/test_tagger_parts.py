import copy
import random
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import bootstrap

from probing.stats.bootstrap import interval
from probing.tagger.facts import HIDDEN, REACH
from probing.tagger.features import Features, Vocabulary
from probing.tagger.heads.candidates import dependents_near, select_candidates
from probing.tagger.kinds import HEADS, SPANS
from probing.tagger.mapping import RoleMapper, Sense
from probing.tagger.model import Entries, Finder, Labeller
from probing.tagger.propositions import Label, find_propositions
from probing.tagger.scoring import ADJUNCT, ALL, CORE, Outcome, Scope, score
from probing.tagger.settings import GROUPS, TaggerSettings
from semlink.lexicon.spellings import VERBNET_ROLES
from semlink.records import ROOT, Argument, Predicate, Span
from tests.probing.tagger_corpus import corpus, head_propositions, sentence

A0, A1, TMP = Label("A0", True), Label("A1", True), Label("AM-TMP", False)
RELATIVE = [
    ("the", "DT", 1, "det"), ("cat", "NN", 6, "nsubj"), ("that", "WDT", 3, "nsubj"), ("ate", "VBD", 1, "acl:relcl"),
    ("old", "JJ", 5, "amod"), ("fish", "NN", 3, "obj"), ("slept", "VBD", ROOT, "root"), (".", ".", 6, "punct"),
]  # fmt: skip


def candidates(rows, predicate):
    syntax = sentence("train", "s", rows, []).gold
    return [
        rows[found.position][0] for found in select_candidates(syntax, dependents_near(syntax, predicate), predicate)
    ]


def test_candidates_are_ancestors_and_dependents_without_punctuation():
    assert candidates(RELATIVE, 3) == ["the", "cat", "that", "fish", "slept"]


def test_candidates_reach_over_a_chain_of_auxiliaries_and_survive_a_cycle():
    chain = [("she", "PRP", 1, "SBJ"), ("may", "MD", ROOT, "ROOT")]
    chain += [(word, "VB", head, "VC") for head, word in enumerate(["have", "been", "being", "seen"], 1)]
    assert candidates(chain, 5)[0] == "she"
    assert candidates([("a", "X", 1, "VC"), ("b", "X", 0, "VC")], 0) == ["b"]


def test_a_huge_flat_sentence_gives_a_bounded_number_of_candidates():
    rows = [("go", "VB", ROOT, "root")] + [("go", "VB", 0, "conj")] * 4999
    assert len(candidates(rows, 2500)) == 2 * REACH + 1


def test_references_take_the_role_of_their_referent_and_partly_mapped_verbs_are_left_out():
    arguments = [Argument(1, "A0", "Agent", "Eater"), Argument(2, "R-A0"), Argument(5, "A1", "Patient")]
    arguments += [Argument(6, "C-A2"), Argument(7, "R-AM-TMP"), Argument(0, None, "Theme")]
    predicates = [Predicate(3, "eat.01", True, arguments), Predicate(5, "fish.01", False, arguments[:1])]
    predicates.append(Predicate(6, "sleep.01", True, [Argument(1, "AM-TMP")]))
    found, without_core = head_propositions([sentence("train", "s", RELATIVE, predicates)])
    assert set(without_core.gold) == {"pb"}
    assert set(found.gold) == {"pb", "vn"}
    assert [(word, str(label), label.core) for (word, _), label in found.gold["vn"]] == [
        (1, "Agent", True), (2, "R-Agent", True), (5, "Patient", True), (6, "C-A2", True), (7, "R-AM-TMP", False),
    ]  # fmt: skip


def random_trees(generator, split, count):
    """Any shape, so that the predicate turns up as a neighbour, sibling, marker and modifier of candidates."""
    relations = ["nsubj", "obj", "case", "aux", "aux:pass", "VC", "compound:prt", "conj", "PMOD"]
    for number in range(count):
        order = generator.sample(range(7), 7)
        heads = {word: generator.choice(order[:rank]) if rank else ROOT for rank, word in enumerate(order)}
        words, tags = ["have", "by", "that", "Run", "4"], ["IN", "VBN", "NN"]
        rows = [(*map(generator.choice, (words, tags)), heads[at], generator.choice(relations)) for at in range(7)]
        verb, *others = generator.sample(range(7), 3)
        arguments = [Argument(word, f"A{n}", generator.choice(["Agent", "Theme"])) for n, word in enumerate(others)]
        spans = sorted(Span(one.position, one.position + 1, one.pb) for one in arguments)
        predicate = Predicate(verb, f"{rows[verb][0]}.01", True, arguments, "1", "F", spans=spans)
        parsed = sentence(split, str(number), rows, [predicate])
        parsed.constituents = [Span(0, 7, "TOP"), *random_phrases(generator, 0, 7)]
        yield parsed


def random_phrases(generator, start, end):
    yield Span(start, end, generator.choice(["S", "VP", "VP", "NP", "PP", "SBAR"]))
    edges = sorted({start, end, *generator.choices(range(start, end), k=2)})
    for left, right in pairwise(edges if edges[2:] else ()):
        yield from random_phrases(generator, left, right) if generator.random() < 0.7 else ()


@pytest.mark.parametrize("kind", [HEADS, SPANS], ids=lambda kind: kind.name)
@pytest.mark.parametrize("knowledge", HIDDEN)
def test_only_no_verb_is_blind_to_the_predicate(knowledge, kind):
    generator = random.Random(0)
    training, tested = list(random_trees(generator, "train", 300)), list(random_trees(generator, "test", 150))
    changed = copy.deepcopy(tested)
    for one in changed:
        (predicate,) = one.predicates
        at = predicate.position
        one.words[at] = one.gold.lemmas[at] = generator.choice(["have", "by", "that", "New9"])
        one.gold.tags[at], one.gold.features[at] = generator.choice(["IN", "VBN", "XX"]), "Voice=Pass"
        predicate.roleset, predicate.vn_class, predicate.fn_frame = "other.02", "2", "G"
    propositions = find_propositions(training + tested + changed, kind.arguments_in)
    features, sides = Features(propositions, kind), (tuple(propositions[300:450]), tuple(propositions[450:]))
    finder = Finder(features, propositions[:300], knowledge)
    labeller = Labeller(finder, [one.gold["vn"] for one in propositions[:300]])
    before, after = (list(labeller.tag(side, None)) for side in sides)
    shown = [HIDDEN[knowledge].isdisjoint(template) for template in kind.templates]
    same_features = np.array_equal(*(features.values[features.rows(side)[0]][:, shown] for side in sides))
    assert any(tagging for tagging, _ in before)
    assert same_features == (before == after) == (knowledge == "no-verb")


def test_a_vocabulary_holds_only_what_training_has():
    sentences = corpus(train=40, test=40)
    for one in sentences[40:]:
        one.words = one.gold.lemmas = ["novel"] * len(one.words)
    matrices = []
    for propositions in (head_propositions(sentences[:40]), head_propositions(sentences[40:] + sentences[:40])):
        features = Features(propositions, HEADS)
        rows, _ = features.rows(propositions[:40])
        matrices.append(Vocabulary(features, rows, HIDDEN["sense"], 2).matrix(rows).toarray())
    assert np.array_equal(*matrices) and matrices[0].any(axis=0).all()


def uses_of_one_verb():
    uses = [("run.01", "51", "Theme"), ("run.02", "95", "Agent"), ("run.01", "51", "Theme"), ("run.09", "7", "Goal")]
    rows = [("it", "PRP", 1, "nsubj"), ("run", "VB", ROOT, "root")]
    return head_propositions(
        sentence("train", "s", rows, [Predicate(1, roleset, True, [Argument(0, "A0", role)], vn_class)])
        for roleset, vn_class, role in uses
    )


def test_entries_back_off_from_the_sense_to_the_verb_to_anything():
    *training, new_sense = uses_of_one_verb()
    by_sense, by_verb = (Entries(training, [one.gold["vn"] for one in training], known) for known in ("vn", None))
    assert by_sense.of(training[1]) == {"Agent"}
    assert by_verb.of(training[1]) == by_sense.of(new_sense) == {"Agent", "Theme"}
    assert by_sense.of(head_propositions(corpus(train=1))[0]) is None


def test_the_filter_keeps_core_roles_to_the_entry_and_lets_adjuncts_pass():
    propositions = head_propositions(corpus(train=90))
    labeller = Labeller(
        Finder(Features(propositions, HEADS), propositions, "sense"), [p.gold["vn"] for p in propositions]
    )
    tagged = labeller.tag(tuple(propositions), lambda _: {"Agent"})
    assert {str(label) for tagging, _ in tagged for _, label in tagging} == {"Agent", "AM-TMP"}


def test_mapping_asks_training_then_the_lexicon_and_guesses_the_commonest_sense():
    class Lexicon:
        def role_of(self, roleset, vn_class, pb):
            return {("run.02", "95", "A0"): "Cause", ("run.02", "95", "A1"): "Topic"}.get((roleset, vn_class, pb))

    *training, tested = uses_of_one_verb()
    mapper, tagging = RoleMapper(training, Lexicon()), [(0, A0), (1, Label("A0", True, "R")), (2, A1), (3, TMP)]

    def names(sense):
        return [str(label) for _, label in mapper.translate(tagging, sense)]

    assert mapper.frequent_sense(tested) == Sense("run.01", "51")
    assert names(Sense("run.02", "95")) == ["Agent", "R-Agent", "Topic", "AM-TMP"]
    assert names(Sense("hop.01", "95"))[:3] == ["Agent", "R-Agent", "A1"]
    assert names(Sense(None, None))[0] == "Theme"


def test_scores_of_a_worked_example():
    first, second = head_propositions(corpus(test=2))
    scores = score(
        [
            Outcome(first, [(0, A0), (2, A1), (3, A1), (4, TMP)], [(0, A0), (2, A1), (4, A1)], True, 49),
            Outcome(second, [(0, A0)], [(0, A0), (5, TMP)], True, 50),
        ]
    )
    counts = {scope: (one.correct, one.excess, one.missed) for scope, one in scores.items()}
    assert counts == {
        ALL: (3, 2, 2), CORE: (3, 1, 1), ADJUNCT: (0, 1, 1),
        Scope("frequency", "0-49"): (2, 1, 2), Scope("frequency", "50-99"): (1, 1, 0),
        Scope("role", "A0"): (2, 0, 0), Scope("role", "A1"): (1, 1, 1), Scope("role", "AM-TMP"): (0, 1, 1),
    }  # fmt: skip
    rare = scores[Scope("frequency", "0-49")]
    assert (rare.precision, rare.recall, rare.f1[0]) == pytest.approx((2 / 3, 1 / 2, 4 / 7))


def test_the_interval_is_scipys():
    found = np.random.default_rng(0).integers(0, 3, 300)
    gold = [(0, A0), (2, A1)]
    propositions = head_propositions(corpus(test=300))
    ours = score([Outcome(one, gold, gold[:n], True, 0) for one, n in zip(propositions, found, strict=True)])[ALL]
    theirs = bootstrap([found], lambda n: 2 * n.sum() / (n.sum() + 600), method="percentile", n_resamples=3000, rng=0)
    assert interval(ours.f1, ours.units)[1:] == pytest.approx(tuple(theirs.confidence_interval), abs=0.006)


def test_seven_groups_hold_every_verbnet_role_and_can_be_replaced():
    assert len(GROUPS) == 7 and set(TaggerSettings().group_of_role()) == set(VERBNET_ROLES)
    assert TaggerSettings(groups={"Doer": ["co_agent"]}).group_of_role() == {"Co-Agent": "Doer"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": ["nosense"]}, "choose from sense, no-sense"),
        ({"draws": 0}, "greater than or equal to 1"),
        ({"groups": {"a": ["Agent"], "b": ["agent"]}}, "Agent is in the groups a and b"),
    ],
)
def test_bad_settings_name_the_remedy(options, message):
    with pytest.raises(ValueError, match=message):
        TaggerSettings(**options)
