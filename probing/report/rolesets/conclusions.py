"""The conclusions of Zapirain, Agirre and Màrquez (2008), each tested on our data."""

from typing import NamedTuple

from probing.report.claims import UNTESTABLE, Claim, above, claim_table
from probing.report.parts import Skipped, Table
from probing.report.rolesets.findings import LOSSES, Findings, signed
from probing.tagger.role_sets import THEMATIC

MARGIN = 0.01  # of F1: a way of tagging that is at most this much worse is as effective


class Conclusion(NamedTuple):
    text: str
    measure: str
    kind: str
    setting: str
    sign: int  # of the difference; 0 is "no worse than `MARGIN`"
    scope: str = "all"

    def tested(self, findings: Findings) -> Claim:
        difference = findings.difference(self.kind, self.setting, scope=self.scope)
        if difference is None:
            lacking = findings.text("skipped", subject=self.setting.replace("mapped-ood", "ood"))
            return Claim(self.text, self.measure, lacking or "no score for its settings or verbs", UNTESTABLE)
        low, high = (-difference.high, -difference.low) if self.sign < 0 else (difference.low, difference.high)
        given = findings.score(self.setting, THEMATIC).by_construction
        measure = self.measure + (" (mapping right by construction)" if given else "")
        return Claim(self.text, measure, signed(difference), above(low, high, 0 if self.sign else -MARGIN))


_GAP, _EXTRA, _GAIN = "VerbNet less PropBank", "VerbNet's drop less PropBank's", "mapped less direct"
CONCLUSIONS = (
    Conclusion("PropBank is easier to tag", _GAP, "gap", "no-sense", -1),
    *(Conclusion(f"VerbNet loses more {loss}", _EXTRA, "extra-drop", setting, 1) for setting, loss in LOSSES.items()),
    Conclusion("PropBank is better on rare verbs", _GAP, "gap", "no-sense", -1, "0-49"),
    Conclusion("Mapping by the annotated class is as effective as direct tagging", _GAIN, "gain", "mapped-gold", 0),
    Conclusion("Mapping by the commonest class is as effective as direct tagging", _GAIN, "gain", "mapped-frequent", 0),
    Conclusion("Mapping is better out of domain", _GAIN, "gain", "mapped-ood", 1),
    Conclusion("Grouping the roles helps", "grouped less ungrouped", "gain", "grouped", 1),
    Conclusion("Mapping is as effective as tagging groups directly", _GAIN, "gain", "mapped-grouped", 0),
)


def conclusions_table(findings: Findings) -> Table | Skipped:
    caption = (
        "A claim holds when the 95% interval of its difference in F1 lies wholly on the claimed side of zero, or for "
        f'"as effective", above −{MARGIN}. Intervals are not corrected for the number of claims. {findings.conditions}'
    )
    return claim_table(
        findings.file_stem("claims", findings.corpus),
        f"The paper's conclusions: {findings.corpus}, {findings.kind}",
        caption,
        (conclusion.tested(findings) for conclusion in CONCLUSIONS),
    )
