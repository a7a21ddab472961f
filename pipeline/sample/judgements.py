"""The sample's proto-role ratings and sentence pairs, model-labelled by rule."""

from random import Random

from pipeline.sample import lexicon
from pipeline.sample.lexicon import Sense, Slot
from tasks.registry import SPR_TASKS

_MOVING_FRAMES = ("Giving", "Sending", "Placing", "Theft", "Self_motion", "Departing")
_TRADING_FRAMES = ("Giving", "Commerce_sell", "Commerce_buy", "Theft")


def rate(random: Random, sense: Sense, slot: Slot) -> dict[str, int]:
    """A rating from 1 to 5 for each property, with some of the scatter that people's ratings have."""
    is_person, is_physical = slot.kind == "person", slot.kind not in ("message", "amount")
    acts = is_person and slot.number == 0 and slot.vn in ("Agent", "Theme")
    moves = slot.vn == "Theme" and sense.frame in _MOVING_FRAMES
    holds = {
        "instigation": acts or (slot.number == 0 and slot.vn == "Stimulus"),
        "volition": acts or slot.vn == "Co-Agent",
        "awareness": is_person and slot.vn not in ("Stimulus", "Beneficiary"),
        "sentient": is_person,
        "change_of_location": moves,
        "exists_as_physical": is_physical,
        "created": slot.vn == "Product",
        "destroyed": slot.vn == "Patient" and is_physical,
        "changes_possession": slot.vn == "Theme" and sense.frame in _TRADING_FRAMES,
        "change_of_state": slot.vn in ("Patient", "Product", "Experiencer"),
        "stationary": slot.kind in ("place", "building", "business"),
    }
    doubts = {name: random.choice([0, 0, 0, 0, 1, 2]) for name in SPR_TASKS.values()}
    return {name: 5 - doubt if holds[name] else 1 + doubt for name, doubt in doubts.items()}


def pair(random: Random) -> tuple[str, str, str]:
    """A premise, a hypothesis and the label."""
    sense = random.choice([sense for sense in lexicon.senses() if _is_plain_transitive(sense)])
    doer, other = random.sample(lexicon.NOUNS["person"].split(), 2)
    thing = random.choice(lexicon.NOUNS[sense.slots[1].kind].split())
    hypotheses = {
        "entailment": [f"The {thing} was {sense.participle}.", f"Someone {sense.past} the {thing}."],
        "contradiction": [f"Nobody {sense.past} the {thing}.", f"The {doer} {sense.past} nothing."],
        "neutral": [f"The {other} {sense.past} something.", f"The {doer} was tired."],
    }
    label = random.choice(list(hypotheses))
    return f"The {doer} {sense.past} the {thing}.", random.choice(hypotheses[label]), label


def _is_plain_transitive(sense: Sense) -> bool:
    subject, *others = sense.slots
    if subject.kind != "person" or not others or others[0].kind == "person" or others[0].preposition:
        return False
    return all(slot.kind != "place" for slot in others[1:])
