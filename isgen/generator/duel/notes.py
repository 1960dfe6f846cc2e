"""Tell the user what a duel did not find, and what it traded for its target."""

import math

from isgen.generator.duel.landing import Landing
from isgen.generator.request import Request
from isgen.generator.result import DuelReport


def gap_notes(request: Request, report: DuelReport) -> list[str]:
    if report.is_real:
        return []
    found = (
        f"No real gap was found: on fresh samples, the weighted error of {report.favour} is "
        f"{report.favoured_error:.3f} and that of {report.over} is {report.rival_error:.3f} "
        f"(a gap of {report.gap:.3f} ± {report.standard_error:.3f})."
    )
    return [f"{found} {_remedy(request)}"]


def place_notes(request: Request, report: DuelReport, landing: Landing | None) -> list[str]:
    if request.target is None:
        return []
    if landing is None:
        return ["The search ended before it could bring the table onto the target."]
    if landing.is_reached:
        traded = "The target came before the size of the gap, which may be larger elsewhere on the map."
        return [traded] if report.is_real else []
    missed = f"Not reached: the table lies {math.dist(landing.z, request.target):.2f} from the target."
    if landing.forgone is None:
        return [f"{missed} The search weighed nearness against the gap, and found no nearer table with one."]
    distance, gap = landing.forgone
    return [f"{missed} A table {distance:.2f} from it was turned down, as its gap was only about {gap:.2f}."]


def _remedy(request: Request) -> str:
    if request.target is not None:
        return "Try another target, or none."
    if request.max_evals is not None:
        return "More evaluations may help."
    if any((request.rows, request.continuous, request.categorical, request.classes, request.components)):
        return "Try leaving the size automatic."
    return "Another seed may help, but the two may just be too alike."
