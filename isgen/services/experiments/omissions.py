"""What an answer on the Experiments page leaves out and why, and why an answer is empty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isgen._support.text import counted
from isgen.evaluation.metrics import LACKED_BY
from isgen.store.questions.sql import COVERAGE
from isgen.store.questions.terms import PROPERTIES, Question, RunState

_NAMED = 5
_UNDEFINED = LACKED_BY | {"brier": LACKED_BY["log_loss"]}
_BY_ORIGIN = {"corpus": "in the corpus", "added": "of your own", "generated": "generated", "flawed": "flawed"}
_NO_DATASETS = {
    "added": ("You have no datasets of your own", "Add some under Your data."),
    "generated": ("There are no generated datasets", "Click an empty spot on the map to make one."),
}


class Omission(NamedTuple):
    reason: str
    """A sentence without its end, which the names follow."""
    names: Sequence[str]


class Cause(NamedTuple):
    cause: str
    advice: str


@dataclass(frozen=True)
class Coverage:
    """Which algorithms have which kind of result on the datasets that a question is about."""

    question: Question
    states: Mapping[str, Mapping[int, RunState]]
    """By algorithm and dataset id, the best state among the question's runs."""
    datasets: Mapping[int, str]
    """The names of the question's datasets, by id."""

    @cached_property
    def scored(self) -> dict[str, set[int]]:
        """The datasets on which an algorithm has a score, for each algorithm that has any."""
        found = {
            name: {did for did, state in states.items() if state == RunState.SCORED}
            for name, states in self.states.items()
        }
        return {name: ids for name, ids in found.items() if ids}

    def algorithms_left_out(self, wanted: Iterable[str], shown: Collection[str]) -> list[Omission]:
        by_reason = defaultdict(list)
        for name in wanted:
            if name not in shown:
                count = f" ({len(self.scored[name]):,})" if name in self.scored else ""
                by_reason[self._lack(name).cause].append(name + count)
        return [
            Omission(f"Left out, since {'it' if len(names) == 1 else 'each'} {reason}", names)
            for reason, names in by_reason.items()
        ]

    def datasets_left_out(self, shown: Collection[str]) -> Omission | None:
        """Those on which one of the algorithms shown lacks a result. Against rivals, a failure is one."""
        counting = {RunState.SCORED, RunState.UNFINISHED if self.question.view == "rivals" else None}
        lacking = {
            name: [did for did in self.datasets if self.states.get(name, {}).get(did, -1) not in counting]
            for name in shown
        }
        names = sorted({self.datasets[did] for ids in lacking.values() for did in ids}, key=str.casefold)
        if not names:
            return None
        algorithms = sorted(filter(lacking.get, lacking), key=lambda name: -len(lacking[name]))
        reason = f"Left out {counted(len(names), 'dataset')} with no result for {_first(algorithms, 'or')}"
        return Omission(reason, names)

    def why_empty(self, unavailable: Mapping[str, str], *, is_constrained: bool) -> Cause:
        """The coverage must be that of the question without its constraints."""
        q = self.question
        if not self.datasets:
            return Cause(*_NO_DATASETS.get(q.origin, ("There are no such datasets", "Choose others.")))
        if lacking := self._lacking():
            cause, advice = self._lack(lacking[0])
            alike = [name for name in lacking if self._lack(name).cause == cause]
            if lacking[0] in unavailable and lacking[0] not in self.states:
                advice = unavailable[lacking[0]]
            return Cause(f"{'Each of ' * (len(alike) > 1)}{_first(alike, 'and')} {cause}", advice)
        if not self.states:
            return Cause(f"Nothing has run on {self._where} yet", "Wait for the workers, or run a sweep.")
        if is_constrained:
            return Cause(f"No result of {q.algorithm} meets the constraints", "Loosen or remove one.")
        if q.view == "property":
            title = PROPERTIES[q.property]
            return Cause(f"{title} is not measured for these datasets yet", "Wait for the workers.")
        if q.view.startswith("parameter"):
            return Cause(f"No run of {q.algorithm} on {self._where} records this parameter", "Run a sweep.")
        return Cause(
            "The algorithms have results on too few of the same datasets", "Run a sweep on the rest."
        )

    def _lacking(self) -> list[str]:
        """The algorithms without a score, for want of which the question has no answer."""
        q = self.question
        if q.view in ("dataset", "ranking"):
            return [] if self.scored else list(self.states)
        needed = [q.algorithm, q.rival] if q.view.startswith("pair") else [q.algorithm]
        if q.view == "rivals" and not self.scored.keys() & q.rivals:
            needed += q.rivals
        return [name for name in needed if name not in self.scored]

    def _lack(self, name: str) -> Cause:
        """Why an algorithm has no score, or too few, in words that follow its name."""
        measure, another = self.question.measure, "Choose another metric."
        title = measure.title if measure.is_extra or measure.title.isupper() else measure.title.lower()
        match max(self.states.get(name, {}).values(), default=None):
            case RunState.SCORED:
                total = counted(len(set().union(*self.scored.values())), "dataset")
                return Cause(f"has results on under {COVERAGE:.0%} of the {total}", "Run a sweep.")
            case RunState.UNDEFINED if measure.key in _UNDEFINED:
                return Cause(f"{_UNDEFINED[measure.key]}, and so has no {title}", another)
            case RunState.UNDEFINED:
                return Cause(f"has runs for which {title} is not defined", another)
            case RunState.IMPORTED:
                return Cause(f"was imported without {title}", another)
            case RunState.UNCOMPUTED:
                return Cause(
                    f"has no run for which {title} has been computed",
                    "Compute it under Run more experiments. It needs a run's predictions, which a shipped "
                    "run has only after a rerun.",
                )
            case RunState.UNFINISHED:
                return Cause(f"failed or timed out on {self._where}", "The list of those runs says why.")
        settings = " at default settings" * self.question.at_defaults
        return Cause(f"has not run{settings} on {self._where}", "Run a sweep.")

    @property
    def _where(self) -> str:
        return "these datasets" if self.question.spans_datasets else self.question.dataset


def unchosen(counts: Mapping[str, int]) -> str:
    """Say how many datasets of each origin the choice of origin leaves out, if any."""
    parts = [f"{counts[origin]:,} {words}" for origin, words in _BY_ORIGIN.items() if origin in counts]
    return f"Left out by the choice of datasets: {_first(parts, 'and')}." if parts else ""


def _first(names: Sequence[str], joining: str) -> str:
    """Such as "A, B or C", with a count in place of all but the first few."""
    *head, last = names if len(names) <= _NAMED + 1 else [*names[:_NAMED], f"{len(names) - _NAMED:,} more"]
    return f"{', '.join(head)} {joining} {last}" if head else last
