"""Tables as LaTeX that needs only the booktabs and graphicx packages."""

import re

from probing.report.parts import Table

_COLUMN_CHARACTERS = 70  # a wider table would shrink too far, so it spans both columns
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
    }
)


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def to_latex(table: Table, warning: str = "") -> str:
    """A float that shrinks to fit if it must. `warning` opens the caption, so that it travels with it."""
    header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in [table.header, *table.rows])
    title = re.sub(r"^Table \d+\. ", "", table.title)  # LaTeX numbers it
    width = sum(max(map(len, column)) + 2 for column in zip(table.header, *table.rows, strict=True))
    environment = "table*" if width > _COLUMN_CHARACTERS else "table"
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        rf"\begin{{{environment}}}[t]",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in table.numeric)}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{escape(f'{warning} {title}. {table.caption}'.strip())}}}",
        rf"\label{{tab:{table.name}}}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"
