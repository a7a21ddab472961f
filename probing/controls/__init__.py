"""The paper's probe and its controls. Nothing that this module imports may load pandas or torch."""

from probing.controls import encoders, layers, lookups, online_code, relabelled, training_rows
from probing.controls.control import Control, NotApplicableError
from semlink.io.errors import InputError
from semlink.io.registry import Registry

__all__ = ["CONTROLS", "MAIN", "Control", "NotApplicableError", "register_control", "variants"]

MAIN = "main"
THE_PROBE = Control(lambda subject, seed: [subject.probe()], "the probe", "Does the mix move?")

CONTROLS = Registry(
    "control",
    {
        "shuffled-lexicon": relabelled.SHUFFLED_LEXICON,
        "verb-groups": relabelled.VERB_GROUPS,
        "lemma-groups": relabelled.LEMMA_GROUPS,
        "control-task": relabelled.CONTROL_TASK,
        "random-encoder": encoders.RANDOM_ENCODER,
        "read-twice": encoders.READ_TWICE,
        "standardised": encoders.STANDARDISED,
        "no-provisional": training_rows.NO_PROVISIONAL,
        "resampled-verbs": training_rows.RESAMPLED_VERBS,
        "word-identity": lookups.WORD_IDENTITY,
        "majority": lookups.MAJORITY,
        "single-layer": layers.SINGLE_LAYER,
        "cumulative": layers.CUMULATIVE,
        "conditional": layers.CONDITIONAL,
        "online-code": online_code.ONLINE_CODE,
    },
)


def register_control(name: str, control: Control) -> None:
    """Make `name` a value of a study's `controls`, and a `variant` in its tables."""
    if name == MAIN or any(name in other.further_variants for other in CONTROLS.values()):
        raise InputError(f"there is already a variant named {name!r}", "Give your control another name.")
    CONTROLS.register(name, control)


def variants() -> dict[str, tuple[str, Control]]:
    """Each value of the tables' `variant` column, in the report's order, with its title and its control."""
    found: dict[str, tuple[str, Control]] = {}
    for name, control in {MAIN: THE_PROBE, **CONTROLS}.items():
        found |= {
            variant: (title, control) for variant, title in {name: control.title, **control.further_variants}.items()
        }
    return found
