"""The few pieces of SVG that the drawn figures share."""

import math
import re
from html import escape

from isgen.plots.style import FONT, Theme

_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(_NOT_IN_XML.sub(" ", words))}</text>'


def moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x} {y})">{content}</g>'


def document(width: int, height: int, content: str, theme: Theme) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    lettering = f'font-family="{FONT}" font-size="9" fill="{theme.muted}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {lettering}>{content}</svg>'


def ticks(start: float, length: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10(length / 5))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= length / 5)
    return [count * step for count in range(math.ceil(start / step), math.floor((start + length) / step) + 1)]


def tick_label(tick: float) -> str:
    return f"{tick:g}".replace("-", "−")
