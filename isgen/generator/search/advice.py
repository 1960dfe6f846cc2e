"""Tell the user why a table is smaller than usual or missed its target."""

import math

from isgen.arrays import Point
from isgen.data import Dataset
from isgen.generator.request import Request
from isgen.generator.search.planning import USUAL_ATTRIBUTES, USUAL_PER_CLASS, USUAL_ROWS
from isgen.text import counted


def size_notes(request: Request, dataset: Dataset) -> list[str]:
    """Say where the search's own choices fell below the usual minimum."""
    if request.method == "paper":
        return []
    smallest = int(dataset.class_counts.min())
    was_possible = dataset.n_rows >= USUAL_PER_CLASS * (request.classes or 2)
    shortfalls = []
    if request.rows is None and dataset.n_rows < USUAL_ROWS:
        shortfalls.append(f"only {counted(dataset.n_rows, 'row')} (usually {USUAL_ROWS} or more)")
    if not (request.continuous or request.categorical) and dataset.n_attributes < USUAL_ATTRIBUTES:
        shortfalls.append(
            f"only {counted(dataset.n_attributes, 'attribute')} (usually {USUAL_ATTRIBUTES} or more)"
        )
    if smallest < USUAL_PER_CLASS and (was_possible or request.rows is None):
        shortfalls.append(f"a class of only {counted(smallest, 'row')} (usually {USUAL_PER_CLASS} or more)")
    if not shortfalls:
        return []
    return [f"No table of the usual size came as near, so this one has {' and '.join(shortfalls)}."]


def miss_note(request: Request, z: Point, target: Point, mse: float) -> str:
    if request.features is None:
        outcome = f"Not reached: the nearest dataset found is {math.dist(z, target):.2f} from the target."
    else:
        outcome = f"Not reached: the ten features differ from those asked for by an MSE of {mse:.2g}."
    return f"{outcome} {_remedy(request, z, target)}"


def _remedy(request: Request, z: Point, target: Point) -> str:
    if request.method == "paper":
        return "The default method reaches further, because it also chooses the class shares and the size."
    settings = {
        "rows": request.rows,
        "attributes": request.continuous or request.categorical,
        "classes": request.classes,
        "class balance": request.balanced,
    }
    fixed = [name for name, value in settings.items() if value]
    direction = ""
    if request.features is None and abs(target[1] - z[1]) > abs(target[0] - z[0]) / 2:
        lower = target[1] < z[1]
        direction = (
            "Lower points need more rows or one dominant class. "
            if lower
            else "Higher points need fewer rows in each class. "
        )
    if request.max_evals is not None:
        return f"{direction}More evaluations may help."
    if fixed:
        return f"{direction}Try leaving one of these automatic: {', '.join(fixed)}."
    if request.features is not None:
        return "More evaluations may help, or match the position alone."
    return f"{direction}This spot may lie outside what any dataset can reach: try nearer the known ones."
