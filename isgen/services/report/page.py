"""The findings as HTML, with every figure inside it and no script."""

from functools import partial
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from jinja2 import Environment
from markupsafe import Markup

from isgen.plots import LIGHT
from isgen.plots.by_performance import METRIC_WORDS
from isgen.plots.footprints import caption_of, footprint_colour, rings_of, small_maps
from isgen.plots.report_figures import OWN_COLOUR, critical_difference_svg, scatter_svg
from isgen.plots.small_maps import Frame, SmallMap, small_map_svg
from isgen.services.experiments.rivals import Contest
from isgen.services.report import provenance
from isgen.services.report.document import Report
from isgen.services.report.findings import Findings
from isgen.space.footprints.footprint import footprint
from isgen.space.footprints.goodness import GoodRule
from isgen.space.ranks import LEVEL
from isgen.space.study import KINDS

PLOTTED_CAUSES = 3


class Panel(NamedTuple):
    title: str
    caption: str
    drawing: Markup


def report_of(found: Findings) -> Report:
    protocol = provenance.protocol(found)
    return Report(
        _html(found, protocol),
        found.contest,
        found.partial_contest,
        dict(found.study.unavailable),
        METRIC_WORDS[found.metric],
        protocol,
        found.dataset_names,
        found.by_dataset,
    )


def _html(found: Findings, protocol: str) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"signed": _signed, "p": _p}
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    comparison, contest = found.comparison, found.contest
    return template.render(
        found=found,
        contest=contest,
        editions=provenance.editions(found),
        command=provenance.command(found),
        protocol=protocol,
        software=provenance.software(),
        error=METRIC_WORDS[found.metric],
        level=LEVEL,
        style=Markup(files("isgen.plots").joinpath("report.css").read_text(encoding="utf-8")),
        diagram=partial(_diagram, found),
        footprints=_footprints(found),
        rivals=[_against(found, rival) for rival in contest.records],
        causes=[
            Panel(
                cause.title,
                f"ρ = {_signed(cause.rho, 2)}",
                Markup(scatter_svg(comparison.by_source(np.c_[cause.values, found.shortfalls]))),
            )
            for cause in found.causes[:PLOTTED_CAUSES]
        ],
    )


def _diagram(found: Findings, contest: Contest) -> Markup:
    return Markup(critical_difference_svg(*contest.diagram(found.label)))


def _footprints(found: Findings) -> list[Panel]:
    study = found.study.on_datasets_of(found.name)
    shown = small_maps(study, GoodRule("noise"), "good")[study.algorithms.index(found.name)]
    drawing = _drawn(found, shown, footprint_colour("good", LIGHT))
    panels = [Panel("Where it keeps up with the best", shown.caption, drawing)]
    for kind in KINDS:
        shown = small_maps(study, found.rule, kind)[study.algorithms.index(found.name)]
        own = study.footprints(found.rule, kind)[found.name]
        caption = (
            shown.caption
            if own.empty
            else f"{shown.caption}, density {own.density:.2f}, purity {own.purity:.0%}"
        )
        panels.append(
            Panel(f"Where it is {kind}", caption, _drawn(found, shown, footprint_colour(kind, LIGHT)))
        )
    return panels


def _against(found: Findings, rival: str) -> Panel:
    signs = found.comparison.signs(found.own, found.algorithms.index(rival))
    z, decided = found.study.z[found.rows], signs != 0
    won = footprint(z[decided], signs[decided] > 0, found.comparison.families[decided])
    shown = SmallMap(rival, caption_of(won), rings_of(won), z[signs > 0], z[signs < 0])
    return Panel(found.label(rival), shown.caption, _drawn(found, shown, OWN_COLOUR))


def _drawn(found: Findings, shown: SmallMap, colour: str) -> Markup:
    return Markup(small_map_svg(shown, Frame.around(found.study.z), colour, LIGHT))


def _signed(value: float, decimals: int = 3) -> str:
    return "–" if np.isnan(value) else f"{value:+z.{decimals}f}".replace("-", "−")


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
