"""Tables as LaTeX that needs only the booktabs and graphicx packages, in any script."""

import re
import unicodedata
from itertools import groupby

from probing.report.fonts import outline
from probing.report.parts import Table

_COLUMN_CHARACTERS = 70  # a wider table would shrink too far, so it spans both columns
_CELL_CHARACTERS = 50  # a longer cell is broken into lines
_PAGE_ROWS = 46
_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "&%$#_{}"},
        # After \\ or \midrule, a bare bracket or star would be read as an argument.
        **{letter: f"{{{letter}}}" for letter in "[]*"},
        **dict.fromkeys("\n\r\t", " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "±": r"$\pm$",
        "²": "$^2$",
        "→": r"$\rightarrow$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "†": r"\dag{}",
        "‖": r"$\|$",
        "×": r"$\times$",
    }
)


_BUILT_IN = "ßæÆøØœŒłŁ‘’“”—…¡¿§£©°·"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_POINTS = 9  # the size of a table's text
# pdfLaTeX has no fonts for most scripts, so it is given the outlines. Other engines get the text.
_OUTLINED = (
    r"\DeclareRobustCommand{\outlinedtext}[3]"
    r"{\ifdefined\pdfliteral\makebox[#1bp][l]{\pdfliteral{q #2 f Q}}\else#3\fi}"
)


def _is_known_to_pdflatex(word: str) -> bool:
    def is_known(letter: str) -> bool:
        base, *marks = list(unicodedata.normalize("NFD", letter))
        is_accented = letter < "\u0180" and base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS
        return " " <= letter <= "~" or is_accented or letter in _BUILT_IN or ord(letter) in _ESCAPES

    return all(map(is_known, word))


def escape(text: str) -> str:
    """Words that follow each other in another script are drawn together, which keeps their direction."""
    runs = []
    for is_known, words in groupby(unicodedata.normalize("NFC", text).split(" "), _is_known_to_pdflatex):
        run = " ".join(words)
        escaped = re.sub(r"[\x00-\x1f\x7f]", "", run.translate(_ESCAPES))
        if not is_known:
            width, path = outline(run, _POINTS)
            escaped = rf"\outlinedtext{{{width:.2f}}}{{{path}}}{{{escaped}}}"
        runs.append(escaped)
    return " ".join(runs)


def with_outlines(latex: str) -> str:
    """With the definition that `escape` relies on, where it is needed."""
    return f"{_OUTLINED}%\n{latex}" if r"\outlinedtext" in latex else latex


def without_outlines(latex: str) -> str:
    """For people to read."""
    return re.sub(r"\\outlinedtext\{[^}]*\}\{[^}]*\}", "", latex.removeprefix(f"{_OUTLINED}%\n"))


def to_latex(table: Table, warning: str = "") -> str:
    """Floats that shrink to fit if they must: one, or several for a long table.

    `warning` opens each caption, so that it travels with it.
    """
    title = re.sub(r"^Table \d+\. ", "", table.title)  # LaTeX numbers it
    label = table.name.encode("punycode").decode().removesuffix("-")
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    # Outlines cannot be broken into lines.
    wraps = [
        width > _CELL_CHARACTERS and _is_known_to_pdflatex("".join(cells))
        for width, cells in zip(widths, columns, strict=True)
    ]
    kinds = ["r" if numeric else "p{18em}" if wrap else "l" for numeric, wrap in zip(table.numeric, wraps, strict=True)]
    environment = "table*" if sum(widths) + 2 * len(widths) > _COLUMN_CHARACTERS else "table"
    header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in [table.header, *table.rows])
    lines, size = [r"% Needs \usepackage{booktabs,graphicx}"], _PAGE_ROWS // (1 + any(wraps))
    for start in range(0, len(rows), size):
        caption = f"{warning} {title}{', continued.' if start else f'. {table.caption}'}".strip()
        lines += [
            rf"\begin{{{environment}}}[tp]",
            r"\centering\small",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(kinds)}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows[start : start + size],
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption[{{{escape(title)}}}]{{{escape(caption)}}}",
            *[rf"\label{{tab:{label}}}"] * (not start),
            rf"\end{{{environment}}}",
        ]
    return with_outlines("\n".join(lines) + "\n")
