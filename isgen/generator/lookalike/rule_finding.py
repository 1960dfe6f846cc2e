"""Find the rules that hold between a table's columns in all, or nearly all, of its rows.

A rule counts only if many rows would break it were its columns unrelated. That keeps chance out.
"""

import math
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations
from typing import Literal, NamedTuple, SupportsFloat

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen.data import Dataset
from isgen.generator.lookalike.margins import decimals_of
from isgen.generator.model.column_rules import SLACK, ColumnRule, Flags, Formula, Order, Pairing, states

MOST_BROKEN = 0.01
"""The share of rows that may break a rule."""
EVIDENCE = 15
"""So many rows at least must break it among unrelated columns. By chance none does once in e¹⁵ times."""
NEIGHBOURS, MOST_COLUMNS, MOST_ROWS = 40, 400, 5000
"""Rules are sought among columns at most so far apart, in a table's first columns and a sample of rows."""
_MOST_TERMS, _MOST_CUTS, _MOST_STATES = 12, 12, 300
_CLOSE = 0.35
"""Where two ordered columns differ by less than this of their spread, the difference is modelled."""


def find_rules(table: Dataset) -> Iterator[tuple[ColumnRule, ...]]:
    """Yield the rules so far after each kind, in the order in which they must be enforced."""
    rows = np.random.default_rng(0).permutation(table.n_rows)[:MOST_ROWS]
    columns = np.vstack([table.values[rows].T, table.y[rows]])
    columns[np.abs(columns) > 1e50] = np.nan  # Their squares and products would overflow.
    varying = [index for index in range(min(table.n_attributes, MOST_COLUMNS)) if _varies(columns[index])]
    numeric = [index for index in varying if table.attributes[index].labels is None]
    kept = _Kept()
    for flags in _flags(columns, varying):
        kept.add(flags)
    numeric = [index for index in numeric if index not in kept.derived]
    for start in range(0, max(len(numeric) - NEIGHBOURS // 2, 1), NEIGHBOURS // 2):
        for ways in _sums(columns, numeric[start : start + NEIGHBOURS]):
            any(map(kept.add, ways))
    for product in _products(columns, numeric[:NEIGHBOURS]):
        kept.add(product)
    yield kept.in_order()
    for pairing in _pairings(columns, varying, set(range(len(columns))) - _numeric_positions(table)):
        kept.add(pairing)
    yield kept.in_order()
    _add_orders(columns, numeric, kept)
    yield kept.in_order()


def _numeric_positions(table: Dataset) -> set[int]:
    return set(np.flatnonzero(table.label_counts == 0).tolist())


def _varies(values: Floats) -> bool:
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


class _Kept:
    """Rules that can all hold at once: none sets a column that another has set, and they form no cycle."""

    def __init__(self) -> None:
        self.rules: list[ColumnRule] = []
        self.derived: set[int] = set()
        self._sources: dict[int, set[int]] = {}

    def add(self, rule: ColumnRule) -> bool:
        only_gaps = isinstance(rule, Pairing) and not rule.target_cuts
        rivals = [each for each in self.rules if isinstance(each, Pairing) and each.changed == rule.changed]
        own = {*rule.changed, *rule.read}
        if (only_gaps and rivals) or (not only_gaps and self.derived.intersection(rule.changed)):
            return False
        if not only_gaps and any(
            own <= {*each.changed, *each.read} for each in self.rules if isinstance(each, Flags | Formula)
        ):
            return False
        sources = self._sources | {
            column: {*self._sources.get(column, ()), *rule.read} for column in rule.changed
        }
        try:
            TopologicalSorter(sources).prepare()
        except CycleError:
            return False
        self._sources = sources
        self.rules.append(rule)
        self.derived.update(() if only_gaps or isinstance(rule, Order) else rule.changed)
        return True

    def in_order(self) -> tuple[ColumnRule, ...]:
        rank = {column: rank for rank, column in enumerate(TopologicalSorter(self._sources).static_order())}
        kinds = (Flags, Pairing, Formula, Order)
        return tuple(
            sorted(
                self.rules,
                key=lambda rule: (min(map(rank.__getitem__, rule.changed)), kinds.index(type(rule))),
            )
        )


def _is_rule(broken: SupportsFloat, by_chance: SupportsFloat, rows: int) -> bool:
    return float(by_chance) >= EVIDENCE and float(broken) <= min(MOST_BROKEN * rows, 0.05 * float(by_chance))


def _flags(columns: Floats, candidates: list[int]) -> Iterator[Flags]:
    """Gather neighbouring columns of 0 and 1 for as long as no row has two of them set."""
    groups: list[list[int]] = []
    rows = columns.shape[1]
    for index in candidates:
        if np.isin(columns[index], (0, 1)).all():
            for group in groups[-3:][::-1]:
                lit = columns[group].sum(axis=0)
                overlap = np.count_nonzero(lit * columns[index])
                if overlap <= min(MOST_BROKEN * rows / 2, 0.1 * columns[index].sum()) and not lit.all():
                    group.append(index)
                    break
            else:
                groups.append([index])
    for group in groups:
        lit, shares = columns[group].sum(axis=0), columns[group].mean(axis=1)
        none = np.prod(1 - shares)
        several = 1 - none * (1 + np.sum(shares / (1 - shares)))
        for may_all_be_off in (False, True):
            broken = np.count_nonzero(lit > 1 if may_all_be_off else lit != 1)
            if len(group) > 1 and _is_rule(broken, rows * (several + none * (not may_all_be_off)), rows):
                yield Flags(columns=tuple(group), may_all_be_off=may_all_be_off)
                break


def _sums(columns: Floats, candidates: list[int]) -> Iterator[list[Formula]]:
    """Regress each column on the free ones before it. Yields the ways to solve each equation, best first."""
    by_gaps = sorted(candidates, key=lambda index: np.isnan(columns[index]).sum())
    complete = ~np.logical_or.accumulate(np.isnan(columns[by_gaps]), axis=0)
    usable = np.count_nonzero(complete.sum(axis=1) >= 2 * np.arange(len(by_gaps)) + EVIDENCE)
    free: list[int] = []
    sample = columns[:, complete[usable - 1]][:, :1000] if usable else columns[:, :0]
    for target in sorted(by_gaps[:usable]):
        if not _varies(sample[target]):
            continue
        if not (free and (found := _linear_formula(columns, sample, target, free))):
            free.append(target)
            continue
        ways = [
            found,
            *(_solved_for(found, source, columns) for source, weight in found.terms if abs(weight) == 1),
        ]
        # A total follows from its parts. Among shares of a whole, the largest takes what is left.
        yield sorted(
            ways,
            key=lambda way: (
                len(way.terms) > 1 and any(weight < 0 for _, weight in way.terms),
                len(way.terms) > 1 and -np.nanmean(np.abs(columns[way.target])),
            ),
        )


def _linear_formula(columns: Floats, sample: Floats, target: int, free: list[int]) -> Formula | None:
    weights, misses = _trimmed_regression(sample[free], sample[target])
    if not np.quantile(misses, 0.9) < 0.03 * sample[target].std():
        return None
    effects = np.abs(weights) * sample[free].std(axis=1)
    sources = np.array(free)[effects > 2 * np.quantile(misses, 0.9) + SLACK * effects.max()].tolist()
    if not 0 < len(sources) <= _MOST_TERMS:
        return None
    weights = _trimmed_regression(sample[sources], sample[target])[0]
    for digits in range(1, 7):
        rounded = [_significant(weight, digits) for weight in weights]
        constant = float(np.median(sample[target] - rounded @ sample[sources]))
        for constants in (0.0, round(constant), round(constant, decimals_of(sample[target]))):
            formula = _formula("sum", columns, target, list(zip(sources, rounded, strict=True)), constants)
            if _holds(formula, columns):
                return formula
    return None


def _trimmed_regression(sources: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The weights, and each row's miss. Fitting again without the worst rows keeps a few slips out."""
    spreads = sources.std(axis=1)
    design = np.column_stack([(sources.T - sources.mean(axis=1)) / spreads, np.ones(len(values))])
    is_kept = np.ones(len(values), dtype=np.bool_)
    for _ in range(3):
        weights = np.linalg.lstsq(design[is_kept], values[is_kept])[0]
        misses = np.abs(design @ weights - values)
        is_kept = misses <= np.quantile(misses, 0.96)
    return weights[:-1] / spreads, misses


def _significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _formula(
    kind: Literal["sum", "product"],
    columns: Floats,
    target: int,
    terms: list[tuple[int, float]],
    constant: float,
) -> Formula:
    return Formula(
        kind=kind,
        target=target,
        terms=tuple(terms),
        constant=constant + 0.0,
        decimals=decimals_of(columns[target]),
        may_be_negative=bool(np.nanmin(columns[target]) < 0),
    )


def _solved_for(formula: Formula, column: int, columns: Floats) -> Formula:
    terms = dict(formula.terms) | {formula.target: -1.0}
    own = terms.pop(column)
    others = [(source, -weight / own) for source, weight in terms.items()]
    return _formula("sum", columns, column, others, -formula.constant / own)


def _holds(formula: Formula, columns: Floats) -> bool:
    """Exactly, or but for rounding where that is slight beside the column's spread."""
    misses = np.abs(formula.values(columns) - columns[formula.target])
    values, misses = columns[formula.target, np.isfinite(misses)], misses[np.isfinite(misses)]
    if len(values) < EVIDENCE:
        return False
    rounding = 0.5 * 10.0**-formula.decimals
    if formula.kind == "sum":
        rounding += sum(0.5 * abs(weight) * 10.0 ** -decimals_of(columns[at]) for at, weight in formula.terms)
    tolerance = rounding * (rounding < 0.03 * values.std()) + SLACK * np.abs(values).max()
    by_chance = np.count_nonzero(np.abs(values - np.median(values)) > tolerance) - len(formula.terms)
    return _is_rule(np.count_nonzero(misses > tolerance), by_chance, len(values))


def _products(columns: Floats, candidates: list[int]) -> Iterator[Formula]:
    """Such as an amount from a price and a quantity, a rate, or the body mass index."""
    with np.errstate(all="ignore"):
        logs = np.log(columns[candidates, :60])
    logs[~np.isfinite(logs)] = np.nan
    steps, diagonal = np.diff(logs, axis=1), np.arange(len(candidates))
    for power in (1.0, -1.0, -2.0):
        for place in diagonal[::-1].tolist():
            # In logarithms the relation is a sum, whose constant cancels between one row and the next.
            misses = np.abs(steps[place] - steps[:, None] - power * steps)
            telling = ~np.isnan(misses) & (np.abs(steps[place]) > 0.1)
            fits = ((misses < 0.03) & telling).sum(axis=2) > np.maximum(0.8 * telling.sum(axis=2), 5)
            fits[place] = fits[:, place] = fits[diagonal, diagonal] = False
            for first, second in np.argwhere(np.triu(fits) if power == 1 else fits)[:3].tolist():
                terms = [(candidates[first], 1.0), (candidates[second], power)]
                constant = np.exp(np.nanmedian(logs[place] - logs[first] - power * logs[second]))
                tried = (
                    _formula("product", columns, candidates[place], terms, _significant(constant, digits))
                    for digits in range(1, 5)
                )
                yield from [formula for formula in tried if _holds(formula, columns)][:1]


class _Divided(NamedTuple):
    """A column divided into states."""

    position: int
    cuts: Floats
    states: Ints

    @classmethod
    def at(cls, columns: Floats, index: int, cuts: Floats) -> "_Divided":
        return cls(index, cuts, states(columns[index], cuts))


def _pairings(columns: Floats, candidates: list[int], labelled: set[int]) -> list[Pairing]:
    """Those that settle the most of their target come first."""
    last, coarse, fine = len(columns) - 1, {}, {}
    for index in (*candidates, last):
        distinct, counts = np.unique(columns[index, ~np.isnan(columns[index])], return_counts=True)
        middles = distinct[1:] / 2 + distinct[:-1] / 2
        if len(distinct) <= min(_MOST_STATES, counts.sum() / 2):
            fine[index] = _Divided.at(columns, index, middles)
        if index in fine and (index in labelled or len(distinct) <= 5):
            coarse[index] = fine[index]
        else:  # Of a measurement only its gaps count, and a zero or an extreme that many rows have.
            mode = int(counts.argmax())
            is_special = (
                distinct[mode] in (0, distinct[0], distinct[-1]) and counts[mode] > 0.1 * counts.sum()
            )
            coarse[index] = _Divided.at(columns, index, middles[max(mode - 1, 0) : (mode + 1) * is_special])
    pairs = [pair for pair in permutations(coarse, 2) if abs(pair[0] - pair[1]) <= NEIGHBOURS or last in pair]
    is_plain = {index: not len(each.cuts) and not each.states.any() for index, each in coarse.items()}
    orders = {index: np.argsort(columns[index], kind="stable") for index in coarse if index not in labelled}
    found = []
    for source, target in pairs:
        ways = []
        if last not in (source, target) and not (is_plain[source] or is_plain[target]):
            ways.append((coarse[source], coarse[target], False))
        if source in orders and target in fine and len(fine[target].cuts) <= _MOST_CUTS:
            cuts = _thresholds(columns[source, orders[source]], fine[target].states[orders[source]])
            ways += [(_Divided.at(columns, source, cuts), fine[target], True)] if len(cuts) else []
        if source in fine and target in fine:
            ways.append((fine[source], fine[target], True))
        found += [each for way in ways if (each := _pairing(columns, *way, len(pairs)))]
    return [pairing for _, pairing in sorted(found, key=lambda each: each[0], reverse=True)]


def _thresholds(values: Floats, labels: Ints) -> Floats:
    """Where the label changes as the sorted values rise, apart from lone slips. None if it often does."""
    known = np.count_nonzero(~np.isnan(values))
    starts = np.flatnonzero(np.diff(labels[:known], prepend=-1))
    if len(starts) > _MOST_CUTS + 2 * MOST_BROKEN * len(values):
        return np.empty(0)
    ends = np.append(starts[1:], known)
    starts, ends = starts[ends - starts > 2], ends[ends - starts > 2]
    changes = np.flatnonzero(np.diff(labels[starts]))
    return np.unique(values[ends[changes] - 1] / 2 + values[starts[changes + 1]] / 2)[:_MOST_CUTS]


def _pairing(
    columns: Floats, source: _Divided, target: _Divided, must_decide: bool, pairs: int
) -> tuple[tuple[float, ...], Pairing] | None:
    """With its merit. Either the source decides the target, or some pairs of states are all but absent."""
    shape, rows = (len(source.cuts) + 2, len(target.cuts) + 2), len(source.states)
    counts = np.bincount(source.states * shape[1] + target.states, minlength=shape[0] * shape[1])
    counts = counts.reshape(shape)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / rows
    forbidden: Bools = (expected >= 5 + math.log(pairs * counts.size)) & (counts <= 0.03 * expected)
    if must_decide:
        known = counts[:-1, :-1]
        sizes, usual = known.sum(axis=1), known.argmax(axis=1)
        # A state's first row shows which label it has, and only the others are evidence.
        by_chance = np.maximum(sizes - 1, 0) @ (1 - known.sum(axis=0)[usual] / max(known.sum(), 1))
        if not _is_rule(known.sum() - known.max(axis=1).sum(), by_chance, rows):
            return None
        forbidden[:-1, :-1] = (np.arange(shape[1] - 1) != usual[:, None]) & (sizes > 0)[:, None]
    if not forbidden.any() or counts[forbidden].sum() > MOST_BROKEN * rows:
        return None
    settled = expected[forbidden].sum() / (rows - np.sum(counts.sum(axis=0) ** 2) / rows)
    is_class = target.position == len(columns) - 1
    if is_class:  # A row keeps its class, so the attribute gives way.
        source, target, forbidden, counts = target, source, forbidden.T, counts.T
    is_allowed = ~forbidden & (counts.sum(axis=0) > 0)
    examples = columns[target.position, np.unique(target.states, return_index=True)[1]]
    values = dict(zip(np.unique(target.states).tolist(), examples.tolist(), strict=True))
    usual_values = (values[state] for state in ((counts + 0.5) * is_allowed).argmax(axis=1).tolist())
    rule = Pairing(
        target=target.position,
        source=source.position,
        source_cuts=tuple(source.cuts.tolist()),
        target_cuts=tuple(target.cuts.tolist()),
        allowed=tuple(tuple(np.flatnonzero(row).tolist()) for row in is_allowed),
        usual=tuple(None if math.isnan(value) else value for value in usual_values),
    )
    return (round(settled, 1), must_decide, -len(source.cuts) * must_decide, -source.position), rule


def _add_orders(columns: Floats, candidates: list[int], kept: _Kept) -> None:
    """The closest pairs come first, so that an order which follows from two others is left out."""
    known = {index: np.sort(columns[index, ~np.isnan(columns[index])]) for index in candidates}
    candidates = [index for index in candidates if len(np.unique(known[index])) > 2]
    found = []
    for pair in combinations(candidates, 2):
        if pair[1] - pair[0] > NEIGHBOURS:
            continue
        distances = columns[pair[1]] - columns[pair[0]]
        distances = distances[~np.isnan(distances)]
        for (low, high), gaps in ((pair, distances), (pair[::-1], -distances)):
            if len(gaps) and (broken := np.count_nonzero(gaps < 0)) <= MOST_BROKEN * len(gaps):
                chance = np.searchsorted(known[high], known[low]).mean() / len(known[high])
                if chance >= 2 * MOST_BROKEN and _is_rule(broken, chance * len(gaps), len(gaps)):
                    found.append((-chance, low, high, gaps[gaps >= 0]))
    above = {index: {index} for index in candidates}
    for _, low, high, gaps in sorted(found, key=lambda each: each[:3]):
        if high in above[low]:
            continue
        ways: tuple[tuple[int, int, Literal[1, -1]], ...] = ((high, low, 1), (low, high, -1))
        for target, source, sign in ways:
            values, decimals = known[target], decimals_of(known[target])
            is_first = not any(target in rule.changed for rule in kept.rules if isinstance(rule, Order))
            is_close = is_first and 0 < gaps.std() < _CLOSE * values.std() and len(np.unique(values)) > 20
            rule = Order(
                target=target,
                source=source,
                sign=sign,
                least_distance=round(float(gaps.min()), max(decimals, decimals_of(known[source]))),
                decimals=decimals,
                difference_within=(values[0], values[-1]) if is_close else None,
            )
            if kept.add(rule):
                for others in above.values():
                    others |= above[high] if low in others else set()
                break
