"""Write a table for LaTeX, with the rules of the package booktabs. Text stays text."""

from collections.abc import Sequence

from isgen.data.csv_writer import Cell

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "≤": r"$\leq$", "ρ": r"$\rho$", "ν": r"$\nu$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # After a line break these would be its arguments.
)


def write_latex(rows: Sequence[Sequence[Cell]], *, tight: bool = False) -> bytes:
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
        r"\end{tabular}",
    ]
    if tight:
        lines = [r"\begingroup\small\setlength{\tabcolsep}{4pt}", *lines, r"\endgroup"]
    return "\n".join([*lines, ""]).encode()


def _line(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return " ".join("".join(each if each.isprintable() else " " for each in value).split()).translate(
            _SPECIAL
        )
    if value is None or value != value:
        return "--"
    if not isinstance(value, float):
        return f"${value}$"
    if 0 < abs(value) < 5e-4:
        digits, power = f"{value:.1e}".split("e")
        return f"${digits} \\times 10^{{{int(power)}}}$"
    return f"${value:z.3f}$"
