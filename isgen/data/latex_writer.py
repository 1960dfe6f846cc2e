"""Write a table for LaTeX, with the rules of the package booktabs. Text stays text."""

from collections.abc import Sequence

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from isgen.data.write import Cell

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # After a line break these would be its arguments.
)


def write_latex(rows: Sequence[Sequence[Cell]], *, tight: bool = False, footer: str = "") -> bytes:
    """Write rows, the header first. A column of numbers is set to the right."""
    head, *body = rows
    sides = ("l" if any(isinstance(row[column], str) for row in body) else "r" for column in range(len(head)))
    lines = [
        f"\\begin{{tabular}}{{{''.join(sides)}}}",
        r"\toprule",
        _line(head),
        r"\midrule",
        *map(_line, body),
        r"\bottomrule",
        *[f"\\multicolumn{{{len(head)}}}{{l}}{{{_cell(footer)}}} \\\\"] * bool(footer),
        r"\end{tabular}",
    ]
    if tight:
        lines = [r"\begingroup\small\setlength{\tabcolsep}{4pt}", *lines, r"\endgroup"]
    return "\n".join([*lines, ""]).encode()


def _line(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        text = " ".join("".join(each if each.isprintable() else " " for each in value).split())
        return "".join(map(_in_ascii, text.translate(_SPECIAL)))
    if value is None or value != value:
        return "--"
    if not isinstance(value, float):
        return f"${value}$"
    if 0 < abs(value) < 5e-4:
        digits, power = f"{value:.1e}".split("e")
        return f"${digits} \\times 10^{{{int(power)}}}$"
    return f"${value:z.3f}$"


def _in_ascii(character: str) -> str:
    """Latin and Greek letters and common signs have commands. Any other character becomes its number."""
    code = ord(character)
    if code < 0x80:
        return character
    has_command = code < 0x180 or 0x391 <= code <= 0x3C9 or 0x2010 <= code <= 0x2265
    command = get_builtin_uni2latex_dict().get(code) if has_command else None
    return f"{{{command}}}" if command else f"U+{code:04X}"
