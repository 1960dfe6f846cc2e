"""The shipped runs and the corpus's figures, as frames."""

import json
from functools import cache, cached_property

import pandas as pd

from isgen.data.corpus import catalogue, shipped_measurements
from isgen.experiments.folds import PLAIN
from isgen.experiments.outcome import Success
from isgen.experiments.shipped import count_shipped_parts, shipped_part
from isgen.learners import learner_named


class ShippedRuns:
    @cached_property
    def runs(self) -> pd.DataFrame:
        """Those that succeeded."""
        rows = [
            (*key, run.outcome.scores.accuracy, run.outcome.scores.mean_absolute_error)
            for number in range(count_shipped_parts())
            for key, run in shipped_part(number).runs.items()
            if isinstance(run.outcome, Success) and key[0] in self.datasets.index
        ]
        return pd.DataFrame(
            rows, columns=["dataset", "learner", "params", "seed", "folds", "accuracy", "mn_abs_err"]
        )

    @cached_property
    def datasets(self) -> pd.DataFrame:
        sources = {entry.name: entry.source for entry in catalogue() if not entry.flaw}
        rows = {
            each.name: {
                "source": sources[each.name],
                "nr_examples": each.rows,
                "nr_attributes": each.attributes,
            }
            | {"nr_classes": each.classes, "nr_categorical": each.categorical}
            | {"nr_missing_values": each.missing_values, "majority_share": each.majority_share}
            | each.features
            for each in shipped_measurements()
            if each.name in sources
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    @cached_property
    def j48(self) -> pd.DataFrame:
        """Its runs on the sweeps' folds, with a column for each parameter."""
        runs = self.runs[(self.runs.learner == "J48") & (self.runs.folds == PLAIN.description)]
        runs = runs.drop(columns="folds")  # J48 has a parameter of that name.
        defaults = learner_named("J48").defaults
        settings = cache(lambda params: defaults | json.loads(params))
        return runs.join(pd.DataFrame(list(map(settings, runs.params)), index=runs.index))

    def at_defaults(self, score: str) -> pd.DataFrame:
        """Datasets by learners."""
        usual = self.runs[(self.runs.params == "{}") & (self.runs.seed == 0)]
        folds = {each.name: each.folds for each in shipped_measurements()}
        usual = usual[usual.folds == usual.dataset.map(folds)]
        return usual.pivot(index="dataset", columns="learner", values=score)
