"""The questions of Vanschoren and Blockeel's section 4, answered from the shipped runs alone."""

import json
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import pandas as pd

from isgen._support.text import counted
from isgen.data.corpus import catalogue, shipped_measurements
from isgen.evaluation.folds import PLAIN
from isgen.evaluation.meta_tree import MetaTree, grow_meta_tree, intervals, margins
from isgen.evaluation.outcome import Success
from isgen.evaluation.shipped import SHOWCASE, count_shipped_parts, shipped_part
from isgen.learners import learner_named
from isgen.learners.outline import as_text
from isgen.services.experiments.questions import GAIN_CUTS, HIGH_ACCURACY
from isgen.space.sources import numbered
from isgen.store.questions.sql import COVERAGE
from isgen.store.questions.terms import PROPERTIES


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


PAPER_TREE_ACCURACY = 0.973
_TIE = 1e-9


@dataclass(frozen=True, kw_only=True)
class Reply:
    key: str
    question: str
    paper: str
    isgen: str
    differences: str
    """Where the two differ, or why they cannot be compared."""
    figures: dict[str, object]
    table: list[dict[str, object]] = field(default_factory=list)
    tree: str = ""


def replies() -> list[Reply]:
    runs = ShippedRuns()
    return [ask(runs) for ask in (_spread, _ranking, _pair, _leaf_size, _size, _parameter_tree, _pair_tree)]


def _spread(shipped: ShippedRuns) -> Reply:
    usual, majority = shipped.at_defaults("accuracy").loc[SHOWCASE].dropna(), _majority(shipped)
    ahead = int(np.count_nonzero(usual > majority + _TIE))
    ranges = shipped.runs[shipped.runs.dataset == SHOWCASE].groupby("learner").accuracy.agg(["min", "max"])
    perfect = list(ranges.index[ranges["max"] == 1])
    others = [name for name in perfect if name not in ("poly_SVM", "MLP")]
    differences = ["More than a few beat the majority here."] * (ahead > len(usual) / 4)
    if others:
        differences.append(f"Also at 100%: {', '.join(others)}. On one-hot columns the rule is quadratic.")
    return Reply(
        key="one_dataset",
        question=f"How do all algorithms compare on {SHOWCASE}?",
        paper="Only a few beat the majority's 67%. J48 covers a wide range, and a polynomial SVM and a "
        "perceptron reach 100% with the right settings.",
        isgen=f"{ahead} of {len(usual)} beat {majority:.0%} at their defaults. J48 runs from "
        f"{ranges['min']['J48']:.0%} to {ranges['max']['J48']:.0%}. These reach 100%: {', '.join(perfect)}.",
        differences=" ".join(differences) or "None.",
        figures={"beat_majority": ahead, "learners": len(usual), "perfect": perfect},
    )


def _ranking(shipped: ShippedRuns) -> Reply:
    errors = shipped.at_defaults("mn_abs_err")
    common = errors.loc[:, errors.notna().mean() >= COVERAGE].dropna()
    sources = shipped.datasets.source[common.index]
    means = common.groupby(sources).mean().mean().sort_values()
    wrong = (
        1 - shipped.at_defaults("accuracy").loc[common.index, common.columns].groupby(sources).mean().mean()
    )
    places, left_out = wrong.rank(method="min").astype(int), list(errors.columns.difference(common.columns))
    return Reply(
        key="ranking",
        question="How do the algorithms rank at their defaults, by mean absolute error?",
        paper="It gives the query, and prints no ranking.",
        isgen=f"Of {len(means)} learners on {counted(len(common), 'dataset')}, {', '.join(means.index[:3])} "
        f"lead. By error rate {', '.join(wrong.nsmallest(3).index)} do."
        + f" Left out, with results on under {COVERAGE:.0%} of the datasets: {', '.join(left_out)}."
        * bool(left_out),
        differences="The paper's query averages over whatever datasets each algorithm has. Here all have the "
        "same ones, and a source counts once. Its measure rewards confidence, and so hard votes.",
        figures={"datasets": len(common), "learners": len(means), "left_out": left_out},
        table=[
            {"algorithm": name, "mean absolute error": mean, "error rate": wrong[name]}
            | {"place by error rate": int(places[name])}
            for name, mean in zip(means.index, means, strict=True)
        ],
    )


def _pair(shipped: ShippedRuns) -> Reply:
    gains = _gains(shipped)
    wins, losses = int((gains > _TIE).sum()), int((gains < -_TIE).sum())
    clear = int((gains <= -GAIN_CUTS[0]).sum())
    return Reply(
        key="j48_against_oner",
        question="How does J48 compare with OneR?",
        paper="J48 draws or wins, by up to 70 points. Its classes of gain have none for a win of OneR.",
        isgen=f"J48 wins on {wins} of {len(gains)} datasets and loses on {losses}. Its gain has a median of "
        f"{100 * gains.median():.1f} points, and reaches {100 * gains.max():.0f}.",
        differences=f"OneR wins by 4 points or more on {counted(clear, 'dataset')} here."
        if clear
        else "None.",
        figures={
            "wins": wins,
            "ties": len(gains) - wins - losses,
            "losses": losses,
            "oner_wins_clearly": clear,
        },
    )


def _leaf_size(shipped: ShippedRuns) -> Reply:
    runs = shipped.j48[shipped.j48.dataset == SHOWCASE]
    binary = runs[runs.binary_splits]
    steps = {
        "all settings": runs,
        "binary splits": binary,
        "and no reduced-error pruning": binary[~binary.reduced_error_pruning],
    }
    means = pd.DataFrame({name: each.groupby("min_leaf").accuracy.mean() for name, each in steps.items()})
    links = [_rho(each.min_leaf, each.accuracy) for each in steps.values()]
    elsewhere = shipped.j48[shipped.j48.dataset != SHOWCASE].groupby(["dataset", "min_leaf"]).accuracy.mean()
    swept = elsewhere.unstack().dropna()
    best = swept.idxmax(axis=1)
    return Reply(
        key="leaf_size",
        question=f"What does J48's least leaf size do on {SHOWCASE}?",
        paper="Its effect shows more clearly with binary splits, and then without reduced-error pruning.",
        isgen="Spearman's ρ of leaf size and accuracy is {:.2f} over all settings, {:.2f} with binary "
        "splits, and {:.2f} without reduced-error pruning too.".format(*links)
        + f" On the {len(swept)} other swept datasets the best size has a median of {best.median():g}, and "
        f"is over 2 on {int((best > 2).sum())}.",
        differences="None."
        if abs(links[0]) < abs(links[1]) < abs(links[2])
        else "The two constraints do not both sharpen the effect here.",
        figures={"rho": dict(zip(steps, links, strict=True)), "median_best_size": float(best.median())},
        table=[
            {"leaf size": int(size), **{name: means[name][size] for name in steps}} for size in means.index
        ],
    )


def _size(shipped: ShippedRuns) -> Reply:
    tables = shipped.datasets.assign(accuracy=shipped.at_defaults("accuracy").J48, gain=_gains(shipped))
    sources = tables.groupby("source")[["nr_examples", "accuracy", "gain"]].mean()
    rho, gain = (_rho(sources.nr_examples, sources[score]) for score in ("accuracy", "gain"))
    bands = sources.groupby(pd.qcut(sources.nr_examples, 4), observed=True)
    return Reply(
        key="dataset_size",
        question="What does a dataset's size do to J48?",
        paper="It gives the query, and reports no result.",
        isgen=f"Over {len(sources)} sources, Spearman's ρ of rows with accuracy is {rho:.2f}, and with its "
        f"gain over OneR {gain:.2f}.",
        differences="Nothing to compare. The datasets differ in much else, so this is no learning curve.",
        figures={"rho_accuracy": rho, "rho_gain": gain},
        table=[
            {"rows": f"{each.nr_examples.min():,.0f} to {each.nr_examples.max():,.0f}", "sources": len(each)}
            | {"accuracy": each.accuracy.mean(), "gain over OneR": each.gain.mean()}
            for _, each in bands
        ],
    )


def _parameter_tree(shipped: ShippedRuns) -> Reply:
    runs = shipped.j48[shipped.j48.dataset == SHOWCASE]
    classes = intervals(runs.accuracy.to_numpy(), [_majority(shipped), HIGH_ACCURACY])
    tree = grow_meta_tree(runs[list(learner_named("J48").defaults)], *classes)
    return Reply(
        key="parameter_tree",
        question=f"Which of J48's parameters decide its accuracy on {SHOWCASE}?",
        paper=f"A tree that parts the runs at 67% and 85% is right for {PAPER_TREE_ACCURACY:.1%}.",
        isgen=f"On {len(runs)} settings, {_tree_words(tree)}",
        differences=f"Its accuracy is {abs(tree.accuracy - PAPER_TREE_ACCURACY) * 100:.1f} points "
        f"{'higher' if tree.accuracy > PAPER_TREE_ACCURACY else 'lower'}. It is kept small enough to read, "
        "and the paper does not say that its figure is cross-validated.",
        figures={"accuracy": tree.accuracy, "baseline": float(tree.baseline), "paper": PAPER_TREE_ACCURACY},
        tree=as_text(tree.nodes),
    )


def _pair_tree(shipped: ShippedRuns) -> Reply:
    gains = _gains(shipped)
    tables = shipped.datasets.loc[gains.index]
    properties = tables.drop(columns="source").rename(columns=PROPERTIES)
    y, names = margins(np.asarray(gains, np.float64), GAIN_CUTS, "J48", "OneR")
    tree = grow_meta_tree(properties, y, names, numbered(tables.source))
    return Reply(
        key="pair_tree",
        question="On which datasets does J48 beat OneR?",
        paper="A tree on the datasets' properties parts draws, gains of 4 to 20 points, and larger ones. It "
        "gives no accuracy.",
        isgen=f"On {len(gains)} datasets, with a source's variants held out together, {_tree_words(tree)}",
        differences="The datasets and their properties are others, so the trees cannot be the same."
        + " Here OneR's wins are a class too." * bool(np.any(y < len(GAIN_CUTS))),
        figures={"accuracy": tree.accuracy, "baseline": float(tree.baseline)},
        tree=as_text(tree.nodes),
    )


def _majority(shipped: ShippedRuns) -> float:
    return float(shipped.datasets.majority_share[SHOWCASE])


def _gains(shipped: ShippedRuns) -> "pd.Series[float]":
    accuracies = shipped.at_defaults("accuracy")
    return (accuracies.J48 - accuracies.OneR).dropna()


def _rho(first: "pd.Series[float]", second: "pd.Series[float]") -> float:
    return float(first.corr(second, method="spearman"))


def _tree_words(tree: MetaTree) -> str:
    return (
        f"the tree is right for {tree.accuracy:.1%} in ten folds, where naming the largest class gives "
        f"{tree.baseline:.1%}."
    )
