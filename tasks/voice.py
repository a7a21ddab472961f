"""A verb's voice, as far as a corpus's tags, features and tree show it."""

from semlink.records import ROOT, Sentence

ACTIVE, PASSIVE = "active", "passive"

_FEATURES = {"Voice=Pass": PASSIVE, "Voi=P": PASSIVE, "Voice=Act": ACTIVE, "Voi=A": ACTIVE}  # UD, and Czech in CoNLL
_PASSIVE_RELATIONS = {"aux:pass", "nsubj:pass", "csubj:pass", "expl:pass", "auxpass", "nsubjpass", "LGS", "SBP"}
_PENN_ACTIVE = {"VB", "VBD", "VBG", "VBP", "VBZ"}
_STTS_ACTIVE = {f"V{kind}{form}" for kind in "VAM" for form in ("FIN", "INF", "IMP", "IZU")}
_STTS_PARTICIPLES = {"VVPP", "VAPP", "VMPP"}
_HAVE = {"have", "has", "had", "having", "'ve", "'d", "haben", "avoir", "haber", "avere", "ter", "hebben"}
_AUXILIARIES = {"aux", "aux:tense"}
_BELOW_AUXILIARY = {"VC", "OC"}
_CONJUNCTS = {"conj", "CONJ", "COORD", "CJ", "CD"}


def voice(sentence: Sentence, verb: int) -> str | None:
    """None where the annotation leaves it open, as for a German participle with `sein`."""
    syntax = sentence.gold
    tag, features = syntax.tags[verb], syntax.features[verb].split("|")
    relations = {syntax.deprels[word] for word in _dependents(sentence, verb)}
    if marked := next((_FEATURES[feature] for feature in features if feature in _FEATURES), None):
        return marked
    if tag in _PENN_ACTIVE or tag in _STTS_ACTIVE:
        return PASSIVE if relations & {"aux:pass", "auxpass"} else ACTIVE
    if relations & _PASSIVE_RELATIONS:
        return PASSIVE
    auxiliary = _auxiliary(sentence, verb)
    if auxiliary in _HAVE or "aux:tense" in relations:
        return ACTIVE
    if tag == "VBN":  # without an auxiliary too, as in "the car sold today"
        return None if auxiliary == "'s" else PASSIVE
    if tag in _STTS_PARTICIPLES:
        return PASSIVE if auxiliary == "werden" else None
    is_plain = {"VerbForm=Fin", "VerbForm=Inf"}.intersection(features) and "Voice=" not in syntax.features[verb]
    return ACTIVE if is_plain else None


def _dependents(sentence: Sentence, head: int) -> list[int]:
    return [word for word, above in enumerate(sentence.gold.heads) if above == head]


def _auxiliary(sentence: Sentence, verb: int) -> str | None:
    """The lemma of the nearest one, which a conjunct shares with the verb before it."""
    syntax = sentence.gold

    def lemma(word: int) -> str:
        return (sentence.words[word] if syntax.lemmas[word] == "_" else syntax.lemmas[word]).lower()

    for _ in sentence.words:  # bounded, since a plugin's tree may have a cycle
        below = [word for word in _dependents(sentence, verb) if syntax.deprels[word] in {*_AUXILIARIES, "aux:pass"}]
        if below:
            passive = [word for word in below if syntax.deprels[word] == "aux:pass"]
            return lemma(min(passive or below, key=lambda word: abs(word - verb)))
        head, relation = syntax.heads[verb], syntax.deprels[verb]
        if head == ROOT:
            return None
        if relation in _BELOW_AUXILIARY:
            return lemma(head)
        if relation == "_" and syntax.tags[head].startswith(("VB", "AUX")):  # heads from a phrase-structure tree
            between = [syntax.tags[word] for word in _dependents(sentence, head) if head < word < verb]
            if "CC" not in between or syntax.tags[head] != "VBN":
                has_object = any(tag.startswith(("NN", "PRP")) for tag in between) and sentence.words[-1] != "?"
                return None if has_object else lemma(head)  # "had it mended" is no perfect
        elif relation not in _CONJUNCTS:
            return None
        verb = head
    return None
