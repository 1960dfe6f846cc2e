"""Tell the user why a table missed its target.

A remedy names only a setting that the user gave, since the page does not offer them all.
"""

import math

from isgen.arrays import Point
from isgen.generator.request import Request

HOPELESS = "No dataset can lie there: the target is far outside what any table reaches."


def miss_note(request: Request, z: Point, mse: float, is_hopeless: bool) -> str:
    if request.target is None:
        outcome = f"Not reached: the features differ from those asked for by an MSE of {mse:.2g}."
    else:
        outcome = f"Not reached: the dataset lies {math.dist(z, request.target):.2f} from the target."
    if is_hopeless:
        return f"{outcome} {HOPELESS} Try nearer the known datasets."
    return f"{outcome} {_direction(request, z)}{_remedy(request)}"


def fixed_settings(request: Request) -> list[str]:
    settings = {
        "rows": request.rows,
        "attributes": request.continuous or request.categorical,
        "classes": request.classes,
        "components": request.components,
        "class balance": request.balanced,
    } | {name.replace("_", " "): value for name, value in request.given_challenges.items()}
    return [name for name, value in settings.items() if value]


def _direction(request: Request, z: Point) -> str:
    if request.target is None or request.method == "paper" or not request.rows:
        return ""
    across, up = request.target[0] - z[0], request.target[1] - z[1]
    if abs(up) <= abs(across) / 2:
        return ""
    return "Higher points need fewer rows in each class. " if up > 0 else "Lower points need more rows. "


def _remedy(request: Request) -> str:
    if request.method == "paper":
        return "The default method reaches further, because it also chooses the class shares and the size."
    if request.max_evals is not None:
        return "More evaluations may help."
    if fixed := fixed_settings(request):
        return f"Try without fixing one of these: {', '.join(fixed)}."
    if request.original is not None:
        return "A table with these columns may not get so far: try a nearer target."
    if request.sound:
        return "No sound table was found that comes nearer."
    if request.features is not None:
        return "These features may not occur together. Another seed may help."
    return "This spot may lie outside what any dataset can reach: try nearer the known ones."
