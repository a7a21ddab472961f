"""BibTeX entries, kept as they are cited, so that the list holds what the methods paragraph uses and nothing else."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from probing.report.tables.latex import escape
from probing.stats.names import slug
from semlink.io.errors import InputError

# Only the makers' own uploads: another's model of the same name may be anything.
_MODELS = {
    r"(google-bert/)?bert-(base|large)-[\w-]+": "devlin-2019",
    r"(facebookai/)?roberta-(base|large)": "liu-2019",
    r"(facebookai/)?xlm-roberta-(base|large)": "conneau-2020",
    r"(openai-community/)?gpt2(-\w+)?": "radford-2019",
    r"eleutherai/pythia-[\w.-]+": "biderman-2023",
    r"answerdotai/modernbert-(base|large)": "warner-2024",
    r"huggingfacetb/smollm2-[\w.-]+": "ben-allal-2025",
}


def _key(entry: str) -> str:
    return entry.partition("{")[2].partition(",")[0].strip()


@cache
def known_entries() -> dict[str, str]:
    text = (files("probing.report") / "templates" / "references.bib").read_text(encoding="utf-8")
    return {_key(entry): entry.strip() for entry in text.split("\n\n")}


def model_source(hub_name: str) -> str:
    """The key of its paper, or else an entry that says no more than where the model lies."""
    name = hub_name.partition("@")[0]
    if key := next((key for pattern, key in _MODELS.items() if re.fullmatch(pattern, name.lower())), None):
        return key
    return (
        f"@misc{{{slug(name)},\n  author = {{{{{escape(name.partition('/')[0])}}}}},\n"
        f"  title = {{{{{escape(name)}}}}},\n  howpublished = {{Model on the Hugging Face Hub}},\n"
        "  year = {n.d.},\n}"
    )


class Bibliography:
    def __init__(self) -> None:
        self.entries: dict[str, str] = {}

    def cite(self, sources: Iterable[str], command: str = "citep") -> str:
        """A natbib command with a space before it, or nothing. A source is a known key or a whole entry."""
        found = {}
        for source in map(str.strip, sources):
            if not source.startswith("@") and source not in known_entries():
                raise InputError(f"the bibliography has no entry {source!r}", "Give the whole BibTeX entry instead.")
            entry = known_entries().get(source, source)
            found[_key(entry)] = entry
        self.entries |= found
        return f" \\{command}{{{','.join(found)}}}" if found else ""

    def __str__(self) -> str:
        return "\n\n".join(self.entries.values()) + "\n"
