"""Text in any script: installed fonts stand in for the letters that the report's own lacks."""

import unicodedata
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.textpath import TextPath, text_to_path

FAMILY = "DejaVu Sans"  # ships with matplotlib, so figures are the same everywhere


@cache
def _letters(family: str) -> frozenset[int]:
    return frozenset(get_font(findfont(FontProperties(family=[family]))).get_charmap())


@cache
def _candidates() -> list[str]:
    """Upright families, sans-serif ones first. A last-resort font has only boxes, and a colour font no outlines."""
    names = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight == 400}
    usable = (name for name in names if not any(word in name for word in ("Last", "Color", "cm", "STIX")))
    return [FAMILY, *sorted(usable, key=lambda name: ("Sans" not in name, "Mono" in name, name))]


@cache
def _family(letter: str) -> str | None:
    if letter == "\n":
        return FAMILY
    return next((family for family in _candidates() if ord(letter) in _letters(family)), None)


def legible(text: str) -> str:
    """A letter that no installed font has is written as its code point."""
    text = unicodedata.normalize("NFC", text)
    return "".join(letter if _family(letter) else f"U+{ord(letter):04X}" for letter in text)


def _families(text: str) -> list[str]:
    return list(dict.fromkeys([FAMILY, *filter(None, map(_family, text))]))


def add_fallbacks(figure: Figure) -> Figure:
    """Such text is drawn as outlines, since not every font can be embedded in a PDF as TrueType."""
    for text in figure.findobj(Text):
        if len(families := _families(text.get_text())) > 1:
            text.set(fontfamily=families, path_effects=[Normal()])
    return figure


def outline(text: str, points: float) -> tuple[float, str]:
    """The width of a line of text, and its shapes as the operators of a PDF path."""
    text = legible(" ".join(text.split())).replace("$", r"\$")
    font = FontProperties(family=_families(text), size=points)
    width = text_to_path.get_text_width_height_descent(text.replace(r"\$", "$"), font, ismath=False)[0]
    operators = []
    for polygon in TextPath((0, 0), text, prop=font, size=10 * points).to_polygons():  # large, for smooth curves
        corners = [f"{x:.2f} {y:.2f}" for x, y in np.asarray(polygon) / 10]
        operators.append(f"{corners[0]} m {' l '.join(corners[1:])} l h")
    return width, "\n".join(operators)
