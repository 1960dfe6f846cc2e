"""Colours, fonts and text rules common to all figures."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

Figure = dict[str, Any]
Trace = dict[str, Any]

FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"
CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800")
"""Okabe and Ito's palette for colour-blind readers, with a darker yellow."""

_VIRIDIS = (
    "#440154", "#482878", "#3e4989", "#31688e", "#26828e",
    "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725",
)  # fmt: skip


class Theme(NamedTuple):
    """The colours of all figures, for a light or a dark page."""

    name: str
    background: str
    raised: str
    text: str
    muted: str
    grid: str
    rule: str
    accent: str
    """Marks targets. It lies outside the colour scale."""
    scale: tuple[str, ...]
    diverging: tuple[str, ...]
    categories: tuple[str, ...]


# The categories are Paul Tol's muted palette for colour-blind readers, and the text's colour as a tenth.
# Its darkest three are lightened for the dark theme.
LIGHT = Theme(
    "light", "#ffffff", "#ffffff", "#1b2130", "#606a7c", "#eff1f5", "#d5d9e2", "#e0431b", _VIRIDIS,
    diverging=("#14508f", "#3f93cf", "#b6bac4", "#e8922e", "#9c4a06"),
    categories=(
        "#332288", "#cc6677", "#44aa99", "#ddcc77", "#88ccee",
        "#882255", "#117733", "#aa4499", "#999933", "#1b2130",
    ),
)  # fmt: skip
DARK = Theme(
    "dark", "#12151c", "#222735", "#e7eaf1", "#98a1b3", "#1c212c", "#343b4b", "#ff8a5c", _VIRIDIS[2:],
    diverging=("#8fd0ff", "#3f8fd0", "#626a7d", "#cf8430", "#ffd08a"),
    categories=(
        "#6155e0", "#cc6677", "#44aa99", "#ddcc77", "#88ccee",
        "#a02c5a", "#1a853e", "#c957b8", "#999933", "#ffffff",
    ),
)  # fmt: skip


def plain(text: str, most: int = 60) -> str:
    """A user's text, shortened, in a form that Plotly reads neither as HTML nor as a template."""
    return escape(_cut(text, most), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Names of about ``most`` characters. Those that would look alike keep the part in which they differ."""
    short = [_cut(name, most) for name in names]
    for index, name in enumerate(names):
        alike = [other for other in names if other != name and _cut(other, most) == _cut(name, most)]
        if alike:
            parting = max(_shared_start(name, other) for other in alike)
            short[index] = f"{name[: most // 3]}…{_cut(name[max(parting - 2, 0) :], most - most // 3)}"
    repeated = {name for name in short if short.count(name) > 1} if len(set(names)) == len(names) else ()
    return [f"{name} {index}" if name in repeated else name for index, name in enumerate(short, 1)]


def _shared_start(one: str, other: str) -> int:
    return next((at for at in range(len(one)) if one[at] != other[at : at + 1]), len(one))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def blue(theme: Theme) -> str:
    return CLASS_COLOURS[4 if theme is DARK else 0]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def base_layout(theme: Theme) -> dict[str, Any]:
    return {
        "template": {},
        "paper_bgcolor": theme.background,
        "plot_bgcolor": theme.background,
        "font": {"family": FONT, "size": 12, "color": theme.muted},
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": theme.raised,
            "bordercolor": theme.rule,
            "align": "left",
            "font": {"family": FONT, "size": 12, "color": theme.text},
        },
        "modebar": {
            "orientation": "v",
            "bgcolor": "rgba(0,0,0,0)",
            "color": theme.muted,
            "activecolor": theme.text,
        },
    }


def axis(title: str, theme: Theme) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 8, "font": {"size": 13, "color": theme.text}},
        "gridcolor": theme.grid,
        "zerolinecolor": theme.rule,
    }
