"""One small map for each algorithm, as SVG.

They are drawn here, not by Plotly, because all of them change with every step of a slider: a map is
three paths however many datasets it shows, where Plotly makes an element for each point.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats
from isgen.plots import svg
from isgen.plots.style import Theme, shortened
from isgen.space.availability import MARK

SIDE = 200
_LEFT, _BOTTOM, _MARGIN = 22, 18, 6
_INNER = SIDE - _LEFT - _MARGIN
_TITLE, _KEY, _GAP = 34, 20, 12
_COLUMNS = 5
WEAK_COLOUR = "#d55e00"


class SmallMap(NamedTuple):
    title: str
    caption: str
    rings: Sequence[Floats]
    """The footprint's outlines, those of its holes included."""
    hits: Floats
    """The positions of the datasets on which the algorithm is good, or best."""
    misses: Floats
    can_run: bool = True
    weak: Floats | None = None
    """The positions of the misses on which it trails far behind, if those are told apart from the others."""
    weak_rings: Sequence[Floats] = ()


class Frame(NamedTuple):
    """The square of the space that every small map shows."""

    corner: Floats
    side: float

    @classmethod
    def around(cls, z: Floats) -> "Frame":
        z = z[np.isfinite(z).all(axis=1)]
        low, high = (z.min(axis=0), z.max(axis=0)) if len(z) else (np.zeros(2), np.zeros(2))
        side = 1.08 * float((high - low).max()) or 2.0
        return cls((low + high - side) / 2, side)

    def pixels(self, z: Floats) -> list[list[float]]:
        shares = (z - self.corner) / self.side
        placed: list[list[float]] = (shares * (_INNER, -_INNER) + (_LEFT, SIDE - _BOTTOM)).round(1).tolist()
        return placed


def small_map_svg(shown: SmallMap, frame: Frame, colour: str, theme: Theme) -> str:
    return svg.document(SIDE, SIDE, _drawing(shown, frame, colour, theme), theme)


def key_svg(word: str, colour: str, theme: Theme, *, with_weak: bool) -> str:
    return svg.document(390 if with_weak else 240, _KEY, _key(word, colour, theme, with_weak), theme)


def sheet_svg(
    maps: Sequence[SmallMap], frame: Frame, word: str, notes: Sequence[str], colour: str, theme: Theme
) -> str:
    """All maps on one sheet, with their titles, the key and lines of notes."""
    across, down = SIDE + _GAP, SIDE + _TITLE + _GAP
    width, foot = _COLUMNS * across + _GAP, math.ceil(len(maps) / _COLUMNS) * down + _GAP
    parts = [f'<rect width="100%" height="100%" fill="{theme.background}"/>']
    titles = shortened([shown.title for shown in maps], 22)
    for index, (shown, title) in enumerate(zip(maps, titles, strict=True)):
        row, column = divmod(index, _COLUMNS)
        heading = svg.text(_LEFT, -16, title, f'fill="{theme.text}" font-size="13" font-weight="600"')
        caption = svg.text(_LEFT, -3, shown.caption, 'font-size="11"')
        drawing = heading + caption + _drawing(shown, frame, colour, theme)
        if not shown.can_run:
            drawing += svg.text(SIDE - _MARGIN, 12, MARK, 'text-anchor="end" font-style="italic"')
        parts.append(svg.moved(_GAP + column * across, _GAP + _TITLE + row * down, drawing))
    parts.append(svg.moved(_GAP + _LEFT, foot, _key(word, colour, theme, maps[0].weak is not None)))
    for line, note in enumerate(notes, start=1):
        parts.append(svg.text(_GAP + _LEFT, foot + line * _KEY + 14, note, 'font-size="11"'))
    return svg.document(width, foot + (len(notes) + 1) * _KEY + _GAP, "".join(parts), theme)


def _drawing(shown: SmallMap, frame: Frame, colour: str, theme: Theme) -> str:
    def outline(rings: Sequence[Floats]) -> str:
        return "".join("M" + "L".join(f"{x} {y}" for x, y in frame.pixels(ring)) + "Z" for ring in rings)

    regions = _region(outline(shown.rings), colour)
    marks = _crosses(frame.pixels(shown.misses), theme.muted)
    if shown.weak is not None:
        regions += _region(outline(shown.weak_rings), WEAK_COLOUR, "weakness")
        marks += _crosses(frame.pixels(shown.weak), WEAK_COLOUR, 1.3)
    return _axes(frame, theme) + regions + marks + _dots(frame.pixels(shown.hits), colour)


def _region(outline: str, colour: str, name: str = "footprint") -> str:
    paint = f'fill="{colour}" fill-opacity="0.2" stroke="{colour}" stroke-width="0.8" stroke-linejoin="round"'
    return f'<path class="{name}" d="{outline}" fill-rule="evenodd" {paint}/>'


def _dots(pixels: Iterable[Sequence[float]], colour: str) -> str:
    strokes = "".join(f"M{x} {y}h.01" for x, y in pixels)
    return f'<path d="{strokes}" stroke="{colour}" stroke-width="3.2" stroke-linecap="round"/>'


def _crosses(pixels: Iterable[Sequence[float]], colour: str, width: float = 0.75) -> str:
    strokes = "".join(f"M{x} {y}m-1.4-1.4l2.8 2.8m0-2.8l-2.8 2.8" for x, y in pixels)
    return f'<path d="{strokes}" stroke="{colour}" stroke-width="{width}"/>'


def _axes(frame: Frame, theme: Theme) -> str:
    floor = SIDE - _BOTTOM
    lines, labels = [], []
    for tick in svg.ticks(frame.corner[0], frame.side):
        x = frame.pixels(np.array([[tick, 0]]))[0][0]
        lines.append(f"M{x} {floor}v-{_INNER}")
        if x < SIDE - 26:
            labels.append(svg.text(x, floor + 11, svg.tick_label(tick), 'text-anchor="middle"'))
    for tick in svg.ticks(frame.corner[1], frame.side):
        y = frame.pixels(np.array([[0, tick]]))[0][1]
        lines.append(f"M{_LEFT} {y}h{_INNER}")
        if y > floor - _INNER + 16:
            labels.append(svg.text(_LEFT - 4, y + 3, svg.tick_label(tick), 'text-anchor="end"'))
    labels.append(svg.text(SIDE - _MARGIN, floor + 11, "z1", 'text-anchor="end"'))
    labels.append(svg.text(_LEFT - 4, floor - _INNER + 7, "z2", 'text-anchor="end"'))
    return f'<path d="{"".join(lines)}" stroke="{theme.rule}" stroke-width="0.5"/>' + "".join(labels)


def _key(word: str, colour: str, theme: Theme, with_weak: bool) -> str:
    marks = (
        _dots([(3, 10)], colour) + _crosses([(63, 10)], theme.muted) + _region("M142 5h16v10h-16Z", colour)
    )
    names = [(11, word.capitalize()), (71, "Between" if with_weak else f"Not {word}"), (164, "Footprint")]
    if with_weak:
        marks += _crosses([(236, 10)], WEAK_COLOUR, 1.3) + _region("M290 5h16v10h-16Z", WEAK_COLOUR)
        names += [(244, "Weak"), (312, "Mostly weak")]
    return marks + "".join(svg.text(x, 14, name, 'font-size="12"') for x, name in names)
