"""A grammar of short German sentences, with model-labelled roles in all three formalisms as in SR3de."""

from random import Random
from typing import NamedTuple

from pipeline.sample.trees import Word, attach, to_sentence
from semlink.records import Argument, Predicate, Sentence


class _Slot(NamedTuple):
    case: str
    kind: str
    vn: str
    fn: str


_NOUNS = {
    "person": "der Bäcker, der Lehrer, der Maler, der Fahrer, die Ärztin, die Pilotin, die Köchin, das Kind",
    "thing": "der Korb, der Schlüssel, die Lampe, die Vase, die Tasse, das Fahrrad, das Radio",
    "food": "der Kuchen, die Suppe, das Brot, der Käse",
    "message": "der Plan, die Geschichte, das Gerücht, die Nachricht",
    "amount": "der Preis, die Miete, das Gehalt, die Gebühr",
}
_ARTICLES = {
    "der": {"SB": "der", "OA": "den", "DA": "dem"},
    "die": {"SB": "die", "OA": "die", "DA": "der"},
    "das": {"SB": "das", "OA": "das", "DA": "dem"},
}
_ADVERBS = ("heute", "jetzt", "wieder", "vielleicht", "bald")
# A class, a frame, its verbs as infinitive/present/participle, and its arguments in PropBank's order.
_CLASSES = [
    ("13.1", "Giving", "geben/gibt/gegeben schenken/schenkt/geschenkt reichen/reicht/gereicht",
     [("SB", "person", "Agent", "Donor"), ("OA", "thing", "Theme", "Theme"),
      ("DA", "person", "Recipient", "Recipient")]),
    ("13.5.1", "Commerce_buy", "kaufen/kauft/gekauft erwerben/erwirbt/erworben",
     [("SB", "person", "Agent", "Buyer"), ("OA", "thing", "Theme", "Goods")]),
    ("37.1", "Telling", "erzählen/erzählt/erzählt erklären/erklärt/erklärt",
     [("SB", "person", "Agent", "Speaker"), ("OA", "message", "Topic", "Message"),
      ("DA", "person", "Recipient", "Addressee")]),
    ("44", "Destroying", "zerstören/zerstört/zerstört zerbrechen/zerbricht/zerbrochen",
     [("SB", "person", "Agent", "Destroyer"), ("OA", "thing", "Patient", "Undergoer")]),
    ("39.1", "Ingestion", "essen/isst/gegessen verschlingen/verschlingt/verschlungen",
     [("SB", "person", "Agent", "Ingestor"), ("OA", "food", "Patient", "Ingestibles")]),
    ("31.2", "Experiencer_focus", "bewundern/bewundert/bewundert fürchten/fürchtet/gefürchtet",
     [("SB", "person", "Experiencer", "Experiencer"), ("OA", "person", "Stimulus", "Content")]),
    ("31.1", "Experiencer_obj", "überraschen/überrascht/überrascht erschrecken/erschreckt/erschreckt",
     [("SB", "message", "Stimulus", "Stimulus"), ("OA", "person", "Experiencer", "Experiencer")]),
    ("72", "Assistance", "helfen/hilft/geholfen",
     [("SB", "person", "Agent", "Helper"), ("DA", "person", "Beneficiary", "Benefited_party")]),
    ("45.6", "Change_position_on_a_scale", "steigen/steigt/gestiegen sinken/sinkt/gesunken",
     [("SB", "amount", "Patient", "Item")]),
]  # fmt: skip


def sentence(random: Random, split: str, name: str) -> Sentence:
    vn_class, frame, verbs, arguments = random.choice(_CLASSES)
    lemma, present, participle = random.choice(verbs.split()).split("/")
    slots = [_Slot(*argument) for argument in arguments]
    passive = any(slot.case == "OA" for slot in slots) and random.random() < 0.25
    finite = Word("wird", "VAFIN", lemma="werden") if passive else Word(present, "VVFIN", lemma=lemma)
    verb = Word(participle, "VVPP", "OC", finite, lemma) if passive else finite
    phrases, heads, used = {}, [], set()
    for slot in slots:
        relation = {"SB": "SBP", "OA": "SB"}.get(slot.case, slot.case) if passive else slot.case
        entry = random.choice([entry for entry in _NOUNS[slot.kind].split(", ") if entry not in used])
        used.add(entry)
        phrases[relation], head = _phrase(entry, relation)
        heads.append(attach(head, finite if relation == "SB" else verb, relation))
    fields = [phrases[relation] for relation in ("SB", "DA", "OA", "SBP") if relation in phrases]
    if random.random() < 0.5:
        fields.insert(random.choice([0, 1]), [Word(random.choice(_ADVERBS), "ADV", "MO", verb)])
    elif "DA" in phrases and random.random() < 0.4:
        fields.sort(key=lambda phrase: phrase is not phrases["DA"])
    rest = [word for phrase in fields[1:] for word in phrase]
    words = [*fields[0], finite, *rest, *([verb] if passive else []), Word(".", "$.", "PUNC", finite, "_")]
    framed = random.random() > 0.04  # a few predicates are missing from the FrameNet file
    roles = [
        Argument(words.index(head), f"A{number}", slot.vn, slot.fn if framed else None)
        for number, (head, slot) in enumerate(zip(heads, slots, strict=True))
    ]
    predicate = Predicate(words.index(verb), f"{lemma}.1", True, roles, vn_class, frame if framed else None)
    return to_sentence(split, name, words, [predicate])


def _phrase(entry: str, relation: str) -> tuple[list[Word], Word]:
    """A noun phrase and its head. The agent of a passive hangs flat from `von`, as in the Tiger treebank."""
    gender, form = entry.split()
    noun = Word(form, "NN")
    if relation != "SBP":
        return [Word(_ARTICLES[gender][relation], "ART", "NK", noun, "der"), noun], noun
    von = Word("von", "APPR")
    return [von, Word(_ARTICLES[gender]["DA"], "ART", "NK", von, "der"), attach(noun, von, "NK")], von
