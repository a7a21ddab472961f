"""The English words and their roles. Model-labelled: in the style of the real lexicons, and no copy of them."""

from dataclasses import dataclass

from semlink.lexicon.spellings import NO_FRAME, UNDECIDED_FRAME


@dataclass(frozen=True)
class Slot:
    number: int
    vn: str
    fn: str | None
    kind: str  # which nouns fill it
    preposition: str | None = None


@dataclass(frozen=True)
class Sense:
    roleset: str
    base: str
    past: str
    participle: str
    vn_class: str
    frame: str
    slots: tuple[Slot, ...]  # the subject first


# By kind. The out-of-domain split is told with other nouns.
NOUNS = {
    "person": "baker clerk nurse pilot farmer teacher lawyer driver student doctor painter tenant chemist editor",
    "thing": "parcel lamp basket ladder camera blanket bicycle kettle suitcase guitar",
    "fragile": "window vase mirror plate bottle teapot",
    "food": "soup bread cake stew pie sandwich",
    "place": "market station harbour library garage museum kitchen",
    "message": "report offer promise story rumour plan",
    "building": "shed bridge fence cabin wall tower",
    "business": "bakery hotel cafe laundry cinema",
    "amount": "price rent tax fare wage",
}
TALE_NOUNS = {
    "person": "wizard queen goblin knight witch giant shepherd",
    "thing": "sword crown lantern cloak harp",
    "fragile": "goblet crystal urn",
    "food": "porridge broth loaf",
    "place": "castle cave forest dungeon",
    "message": "prophecy riddle legend promise",
    "building": "drawbridge turret rampart",
    "business": "tavern mill forge",
    "amount": "toll ransom tithe",
}
NOUN_ROLESETS = {"report": "report.01", "offer": "offer.01", "promise": "promise.01"}
ADJECTIVES = {
    "person": "young tired polite nervous tall well-known soft-spoken red-haired",
    "thing": "heavy old small second-hand",
    "fragile": "blue thin dusty hand-painted",
    "food": "warm fresh home-made",
    "message": "strange long last-minute",
    "building": "low narrow wooden",
}
TIMES = ("yesterday", "today", "again", "overnight")
MANNERS = ("quickly", "slowly", "quietly", "suddenly")
MODALS = ("will", "may", "might", "could")

# The maps give this argument another role than the instances do, which a person should look at.
DISPUTED = {("fear.01", 1): "Theme"}


def _agent(element: str) -> Slot:
    return Slot(0, "Agent", element, "person")


# A class, a frame, its verbs as roleset/past/participle where irregular, and its arguments.
_CLASSES: list[tuple[str, str, str, list[Slot]]] = [
    ("13.1-1", "Giving", "give.01/gave/given hand.01 lend.01/lent pass.05 offer.01",
     [_agent("Donor"), Slot(1, "Theme", "Theme", "thing"), Slot(2, "Recipient", "Recipient", "person", "to")]),
    ("13.1", "Commerce_sell", "sell.01/sold rent.02",
     [_agent("Seller"), Slot(1, "Theme", "Goods", "thing"), Slot(2, "Recipient", "Buyer", "person", "to")]),
    ("11.1", "Sending", "send.01/sent mail.01 ship.01/shipped",
     [_agent("Sender"), Slot(1, "Theme", "Theme", "thing"), Slot(2, "Destination", "Goal", "place", "to")]),
    ("13.5.1", "Commerce_buy", "buy.01/bought purchase.01 order.02",
     [_agent("Buyer"), Slot(1, "Theme", "Goods", "thing"), Slot(2, "Source", "Seller", "person", "from")]),
    ("10.5", "Theft", "steal.01/stole/stolen snatch.01",
     [_agent("Perpetrator"), Slot(1, "Theme", "Goods", "thing"), Slot(2, "Source", "Victim", "person", "from")]),
    ("9.1", "Placing", "put.01/put place.01 leave.02/left",
     [_agent("Agent"), Slot(1, "Theme", "Theme", "thing"), Slot(2, "Destination", "Goal", "place", "in")]),
    ("9.10", "Placing", "pocket.01 bag.01/bagged", [_agent("Agent"), Slot(1, "Theme", "Theme", "food")]),
    ("37.7", "Statement", "report.01 mention.01 announce.01 explain.01",
     [_agent("Speaker"), Slot(1, "Topic", "Message", "message"), Slot(2, "Recipient", "Addressee", "person", "to")]),
    ("37.13", "Commitment", "promise.01",
     [_agent("Speaker"), Slot(2, "Topic", "Message", "thing"), Slot(1, "Recipient", "Addressee", "person", "to")]),
    ("45.1", "Cause_to_fragment", "break.01/broke/broken smash.01 crack.01 shatter.01",
     [_agent("Agent"), Slot(1, "Patient", "Whole_patient", "fragile"),
      Slot(2, "Instrument", "Instrument", "thing", "with")]),
    ("44", "Destroying", "destroy.01 wreck.01 demolish.01",
     [_agent("Destroyer"), Slot(1, "Patient", "Undergoer", "building")]),
    ("26.1", "Building", "build.01/built assemble.01 erect.01",
     [_agent("Agent"), Slot(1, "Product", "Created_entity", "building")]),
    ("26.3", "Cooking_creation", "cook.01 bake.01 prepare.01",
     [_agent("Cook"), Slot(1, "Product", "Produced_food", "food"),
      Slot(2, "Beneficiary", "Recipient", "person", "for")]),
    ("39.1", "Ingestion", "eat.01/ate/eaten devour.01",
     [_agent("Ingestor"), Slot(1, "Patient", "Ingestibles", "food")]),
    ("30.1", "Perception_experience", "see.01/saw/seen notice.01 glimpse.01",
     [Slot(0, "Experiencer", "Perceiver_passive", "person"), Slot(1, "Stimulus", "Phenomenon", "thing")]),
    ("31.2", "Experiencer_focus", "admire.01 fear.01 envy.01/envied adore.01",
     [Slot(0, "Experiencer", "Experiencer", "person"), Slot(1, "Stimulus", "Content", "person")]),
    ("31.1", "Experiencer_obj", "amuse.01 frighten.01 annoy.01 surprise.01 move.02",
     [Slot(0, "Stimulus", "Stimulus", "message"), Slot(1, "Experiencer", "Experiencer", "person")]),
    ("51.3.2", "Self_motion", "run.02/ran/run walk.01 hurry.01/hurried move.01",
     [Slot(0, "Theme", "Self_mover", "person"), Slot(1, "Destination", "Goal", "place", "to")]),
    ("51.2", "Departing", "leave.01/left abandon.01",
     [Slot(0, "Theme", "Theme", "person"), Slot(1, "Initial_Location", "Source", "place")]),
    ("45.6", "Change_position_on_a_scale", "rise.01/rose/risen fall.01/fell/fallen climb.02 drop.01/dropped",
     [Slot(1, "Patient", "Item", "amount")]),
    ("36.1", "Quarreling", "argue.02 bicker.01",
     [_agent("Arguer1"), Slot(2, "Co-Agent", "Arguer2", "person", "with")]),
    ("100", "Possession", "own.01 possess.01",
     [Slot(0, "Pivot", "Owner", "person"), Slot(1, "Theme", "Possession", "thing")]),
    ("95", "Leadership", "run.01/ran/run manage.01", [_agent("Leader"), Slot(1, "Theme", "Governed", "business")]),
    ("37.3", "Communication_manner", "shout.01 whisper.01", [_agent("Speaker")]),
    ("29.5", UNDECIDED_FRAME, "doubt.01 believe.01",
     [Slot(0, "Agent", None, "person"), Slot(1, "Theme", None, "message")]),
    ("47.7", NO_FRAME, "pass.01", [Slot(0, "Agent", None, "person"), Slot(1, "Location", None, "building")]),
]  # fmt: skip


def senses() -> list[Sense]:
    found = []
    for vn_class, frame, verbs, slots in _CLASSES:
        for verb in verbs.split():
            roleset, *irregular = verb.split("/")
            base = roleset.partition(".")[0]
            forms = irregular or [base.removesuffix("e") + "ed"]
            found.append(Sense(roleset, base, forms[0], forms[-1], vn_class, frame, tuple(slots)))
    return found
