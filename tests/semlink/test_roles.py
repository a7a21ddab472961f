import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlink.lexicon.spellings import (
    class_lineage,
    frame_element,
    propbank_label,
    roleset_lemma,
    verbnet_class,
    verbnet_role,
)


@pytest.mark.parametrize(
    ("normalise", "expected"),
    [
        (propbank_label, {"ARG0": "A0", "ARGM-TMP": "AM-TMP", "R-ARG0": "R-A0", "ARGA": "AA", "C-V": "C-V"}),
        (verbnet_role, {"co_patient": "Co-Patient", "Patient2": "Co-Patient", "causer": "Cause", "nm": None}),
        (verbnet_role, {"initial state": "Initial_State", "theme000": "Theme", "oblique": "Oblique"}),
        (frame_element, {"buyer": "Buyer", "Recipient/Goal": "Goal/Recipient", "": None}),
        (verbnet_class, {"give-13.1-1": "13.1-1", "9.10": "9.10", "non-agentive-27": "27", "expired": None}),
        (class_lineage, {"51.3.2-2-1": ["51.3.2-2-1", "51.3.2-2", "51.3.2"]}),
        (roleset_lemma, {"give_up.07": "give", "FedEx.01": "fedex"}),
    ],
)
def test_spellings(normalise, expected):
    assert {raw: normalise(raw) for raw in expected} == expected


@given(st.text("ARGMCagent012-_/ ", max_size=10))
def test_normalising_twice_changes_nothing(raw):
    for normalise in (propbank_label, verbnet_role, frame_element):
        once = normalise(raw)
        assert once is None or normalise(once) == once
