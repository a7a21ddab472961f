"""What the tagger knows from a Penn Treebank tree about a predicate and each constituent that may be an argument."""

from collections.abc import Hashable, Sequence
from itertools import accumulate, groupby

from probing.tagger.constituents.tree import Constituent, Node, ancestors, build_tree, select_candidates
from probing.tagger.facts import Candidate, Facts, Words, verb_facts
from probing.tagger.propositions import Proposition
from semlink.records import ROOT

_CLAUSES = {"S", "SINV", "SQ"}
_MARKED = {"PP", "WHPP", "SBAR"}
_COMPLEMENTS = {"NP", "S", "SBAR", "ADJP", "SQ", "SBARQ"}
_VERBS = ("VB", "AUX", "MD", "TO")
_HAVE = {"have", "has", "had", "having", "'ve", "'d"}
_PASSIVE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "get", "gets", "got", "gotten"}
# The paper discards named entities. These stand in for dates, which a small corpus cannot teach word by word.
_TIMES = frozenset(
    form
    for words in (
        "second minute hour day week weekend month quarter season year decade century time period moment",
        "morning afternoon evening night today tonight tomorrow yesterday spring summer autumn fall winter",
        "monday tuesday wednesday thursday friday saturday sunday past future a.m. p.m. ago earlier later",
        "january february march april may june july august september october november december",
        "jan. feb. aug. sept. oct. nov. dec.",
    )
    for word in words.split()
    for form in (word, f"{word}s")
)
_NOTHING = Node(ROOT, ROOT, "", ROOT)
_LONGEST = 8  # labels in a fact


def describe(proposition: Proposition) -> tuple[Facts, Sequence[Candidate]]:
    view = _View(proposition)
    tag = proposition.syntax.tags[view.predicate]
    passive = view.auxiliary != "have" and (tag == "VBN" or (tag == "VBD" and view.auxiliary == "be"))
    candidates = []
    for found in select_candidates(view.climb):
        before = _sibling(found.node, -1)
        follows = (
            before.end if found.node is found.sister and before not in (_NOTHING, view.climb[found.height]) else None
        )
        candidates.append(Candidate(found.node.start, found.node.end, view.candidate(found, passive), follows))
    return verb_facts(proposition, passive) | view.clause(), candidates


def _sibling(node: Node, offset: int) -> Node:
    siblings = node.parent.children if node.parent else ()
    return siblings[node.index + offset] if 0 <= node.index + offset < len(siblings) else _NOTHING


def _labels(nodes: Sequence[Node]) -> tuple[str, ...]:
    return tuple([node.label for node in nodes[:_LONGEST]])


class _View(Words):
    def __init__(self, proposition: Proposition) -> None:
        super().__init__(proposition)
        verb = build_tree(proposition.syntax.tags, proposition.sentence.constituents or [], self.predicate)
        self.climb = climb = ancestors(verb)
        self.complements = climb[1].children[verb.index + 1 :][:_LONGEST]
        # The verb's clause ends where its verb phrases do, and the last verb before it there is its auxiliary.
        self.chain = next((height for height, node in enumerate(climb[1:]) if node.label != "VP"), len(climb) - 1)
        helpers = [word for height in range(min(self.chain + 1, len(climb) - 1)) for word in self._verbs_before(height)]
        self.helper = self.words[helpers[0]] if helpers else None
        self.auxiliary = "have" if self.helper in _HAVE else "be" if self.helper in _PASSIVE else self.helper
        self.commas = [0, *accumulate(tag == "," for tag in self.tags)]  # before each word
        self.levels: list[Facts] = []
        governor, subjects, objects, relative = None, 0, 0, False
        for height, parent in enumerate(climb[1:]):
            step = climb[height]
            if height > self.chain and governor is None and parent.label in ("VP", "ADJP"):
                governor = self.lemmas[parent.head]
            path = [node.label for node in climb[1 : height + 2]]
            self.levels.append({
                "rise": tuple(path[:24]),
                "short_rise": tuple([label for label, _ in groupby(path)][:_LONGEST]),
                "rise_ends": (path[-2:-1] or ["V"])[0] + "/" + path[-1],
                "clauses": min(sum(label in _CLAUSES for label in path), 3),
                "governor": governor,
                "nearer": (min(subjects, 2), min(objects, 1), relative),
                "top": self.lemmas[parent.head] if height else None,
                "coordinated": any(child.label in ("CC", "CONJP") for child in parent.children[:_LONGEST]),
            })  # fmt: skip
            before = _labels(parent.children[: step.index][::-1])
            subjects += parent.label in _CLAUSES and "NP" in before
            objects += height > self.chain and parent.label == "VP" and "NP" in before
            relative |= parent.label == "SBAR" and any(label.startswith("WH") for label in before)

    def _verbs_before(self, height: int) -> list[int]:
        """Nearest first. Beside the verb itself they are conjuncts, and no auxiliaries."""
        before = self.climb[height + 1].children[: self.climb[height].index] if height else []
        return [node.head for node in reversed(before) if node.label.startswith(_VERBS)]

    def marker(self, node: Node) -> str | None:
        """The preposition or complementiser, or what kind of clause it is."""
        if node.label in _MARKED:
            return self.words[node.head if node.label != "SBAR" else node.start] if node.children[1:] else "zero"
        return self.tags[node.head] + str(node.children[0].label == "VP") if node.label == "S" else None

    def clause(self) -> Facts:
        climb, complements = self.climb, self.complements
        objects = [node for node in complements if node.label in _COMPLEMENTS]
        clause = climb[min(self.chain + 1, len(climb) - 1)]
        nouns = [node for node in clause.children[:_LONGEST] if node.label == "NP" and clause.label in _CLAUSES]
        above = (ancestor.children[0].label for ancestor in climb[self.chain + 1 : self.chain + 3])
        return {
            "subject": self.words[nouns[0].head] if nouns else None,
            "subject_tag": self.tags[nouns[0].head] if nouns else None,
            "extraction": (bool(nouns), next((label for label in above if label.startswith("WH")), None)),
            "auxiliary": self.auxiliary,
            "subcategorisation": (climb[1].label, _labels(complements)),
            "objects": _labels(objects),
            "object_lemmas": tuple(self.lemmas[node.head] for node in objects),
            "markers": tuple(self.words[node.head] for node in complements if node.label == "PP"),
            "particle": tuple(self.words[node.head] for node in complements if node.label in ("PRT", "RP")),
            "next_word": self.words[self.predicate + 1],
            "setting": (clause.label, clause.parent and clause.parent.label, _sibling(climb[self.chain], -1).label),
        }

    def function(self, found: Constituent, marker: str | None, passive: bool) -> Hashable:
        """What the candidate would be in a plain active clause, so that a verb's constructions share what is learnt."""
        node, sister, height = found
        if node is not sister:
            return "subject" if passive and self.marker(sister) == "by" else ("in", sister.label, node.label)
        if not height and node.start > self.predicate and self.climb[1].label == "VP":
            if node.label == "NP":
                return "object", _sibling(node, -1).label == "NP", _sibling(node, 1).label == "NP"
            return "subject" if passive and marker == "by" else (node.label, marker)
        if node.label not in ("NP", "WHNP") and not node.label.startswith("NN"):
            return "outside", node.label, marker
        return ("object", False, False) if passive or self.levels[height]["nearer"][0] else "subject"  # type: ignore[index]

    def candidate(self, found: Constituent, passive: bool) -> Facts:
        node, sister, height = found
        words, lemmas, tags, step = self.words, self.lemmas, self.tags, self.climb[height]
        marker, before, after = self.marker(node), _sibling(node, -1), _sibling(node, 1)
        content = node.children[-1].head if node.label in _MARKED else node.head
        level, side = self.levels[height], node.start < self.predicate
        fall = (
            (node.label,)
            if node is sister
            else (sister.label, node.parent is sister, node.label, node.head == sister.head)
        )
        sisters = self.climb[height + 1].children
        between = sisters[sister.index + 1 : step.index] if side else sisters[step.index + 1 : sister.index]
        beyond = sisters[: sister.index][::-1] if side else sisters[sister.index + 1 :]
        year = len(words[content]) == 4 and words[content][:2] in ("19", "20")
        return level | {
            "word": words[node.head],
            "lemma": lemmas[content],
            "suffix": words[content][-2:],
            "tag": tags[node.head],
            "content_tag": tags[content],
            "shape": self.shape(content),
            "time": year or words[content] in _TIMES,
            "phrase": fall,
            "rule": (node.label, _labels(node.children)),
            "marker": marker if node is sister else ("in", self.marker(sister)),
            "function": self.function(found, marker, passive),
            "path": (level["rise"], side, fall),
            "short_path": (level["short_rise"], side, fall),
            "path_ends": (level["rise_ends"], side, fall),
            "side": side,
            "in_clause": (height > 0) + (height > self.chain),
            "distance": (self.predicate - node.end + 1 if side else node.start - self.predicate).bit_length(),
            "size": (node.end - node.start).bit_length(),
            "between": _labels(between),
            "beyond": _labels(beyond[:2]),
            "first": words[node.start],
            "first_tag": tags[node.start],
            "second": words[node.start + 1] if node.end > node.start + 1 else None,
            "last": words[node.end - 1],
            "last_tag": tags[node.end - 1],
            "word_before": words[node.start - 1],
            "word_after": words[node.end],
            "tags_around": (tags[node.start - 1], tags[node.end]),
            "sibling_before": before.label,
            "sibling_after": after.label,
            "head_before": words[before.head],
            "head_after": words[after.head],
            "stem": words[content][:4],
            "tags_before": (tags[max(node.start - 2, ROOT)], tags[node.start - 1]),
            "inner_markers": tuple([self.marker(child) for child in sister.children[1:3]]),
            "marker_after": self.marker(after),
            "commas": min(self.commas[max(node.start, self.predicate)] - self.commas[min(node.end, self.predicate)], 2),
        }
