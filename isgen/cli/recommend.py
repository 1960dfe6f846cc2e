"""``isgen recommend``."""

from dataclasses import asdict
from typing import Annotated

import typer

from isgen._support.console import share_bar
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.runs import MetricName
from isgen.cli.sources import with_option_group


@with_option_group
def recommend(
    flags: sources.ReadFlags,
    *,
    dataset: Annotated[
        str, typer.Argument(metavar="DATASET", help="A file's path or a stored dataset's name.")
    ],
    metric: MetricName = "error",
    as_json: JsonFlag = False,
) -> None:
    """Predict each algorithm's error on a dataset from its features, without running any of them."""
    from isgen.plots.by_performance import METRIC_WORDS
    from isgen.space import measure_dataset
    from isgen.space.availability import marked

    table = sources.table(dataset, flags)
    with share_bar("Measuring") as show:
        measured = measure_dataset(table, on_progress=show, landmarkers=True)
    with sources.services() as services:
        found = services.analysis.recommend(measured.values, table.class_counts.tolist(), metric)
    notes = [*measured.notes, *found.notes]
    if as_json:
        keys: tuple[str, ...] = ("algorithm", "predicted", "intervals", "verdict", "unavailable", "runnable")
        keys += ("advice", "tied", "majority_error", "beats_majority")
        advice = {key: getattr(found, key) for key in keys}
        score = asdict(found.score) | {"closed": found.score.closed}
        print_json(
            advice
            | {
                "score": score,
                "metric": metric,
                "class_column": measured.class_column,
                "notes": notes,
            }
        )
        return
    rows = [
        {
            "algorithm": marked(name, found.unavailable),
            METRIC_WORDS[metric]: f"{error:.3f}",
            "90% interval": f"{low:.3f} to {high:.3f}",
        }
        for name, error, low, high in found.predictions
    ]
    print(f"{found.advice} The class is the column {measured.class_column!r}.")
    print_rows(rows, as_json=False, empty="")
    print(found.verdict, found.score.progress)
    for note in notes:
        print(f"Note: {note}")
