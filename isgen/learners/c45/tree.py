"""A tree as flat arrays, and the ways that rows travel down it."""

from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import inline_kernel, kernel

EPSILON = 1e-6
"""Weights, gains and values that are closer than this count as equal."""

AT_MOST, EACH_LABEL, ONE_LABEL = range(3)
"""The kinds of test: a number against a threshold, a branch for each label, one label against the rest."""
MISSING = -1


class Tree(NamedTuple):
    """One entry per node, the root first. A node's children are neighbours, and a leaf has none."""

    attribute: Ints
    kind: Ints
    threshold: Floats
    """The number, or the label's code, that the attribute is compared with."""
    first_child: Ints
    n_children: Ints
    counts: Floats
    """Nodes by classes: the weight of the training rows that arrive."""


class Sample(NamedTuple):
    columns: Floats
    """Attributes by rows."""
    y: Ints
    branches: Ints
    """Scratch space, one entry per row."""


@inline_kernel
def branch_of(value: float, kind: int, threshold: float) -> int:
    if np.isnan(value):
        return MISSING
    if kind == EACH_LABEL:
        return int(value)
    if kind == ONE_LABEL:
        return 0 if value == threshold else 1
    return 0 if value - threshold < EPSILON else 1


@kernel
def divide(
    sample: Sample, attribute: int, kind: int, threshold: float, width: int, rows: Ints, weights: Floats
) -> tuple[Ints, Floats, Ints]:
    """Deal a node's rows to its branches. A row without a value goes down each, with a part of its weight.

    Gives the rows and their weights, branch after branch, and where each branch starts. Leaves each row's
    branch in ``sample.branches``.
    """
    shares, starts, n_missing = np.zeros(width), np.zeros(width + 1, np.int64), 0
    for i, row in enumerate(rows):
        branch = sample.branches[row] = branch_of(sample.columns[attribute, row], kind, threshold)
        if branch == MISSING:
            n_missing += 1
        else:
            shares[branch] += weights[i]
            starts[branch + 1] += 1
    known = shares.sum()
    for branch in range(width):
        shares[branch] = shares[branch] / known if known > EPSILON else 1 / width
        starts[branch + 1] += starts[branch] + (n_missing if shares[branch] > 0 else 0)
    dealt, parts, ends = np.empty(starts[width], np.int64), np.empty(starts[width]), starts.copy()
    for i, row in enumerate(rows):
        own = sample.branches[row]
        for branch in range(width) if own == MISSING else range(own, own + 1):
            if branch == own or shares[branch] > 0:
                dealt[ends[branch]] = row
                parts[ends[branch]] = weights[i] if branch == own else weights[i] * shares[branch]
                ends[branch] += 1
    return dealt, parts, starts


@kernel
def children_of(
    tree: Tree, sample: Sample, node: int, rows: Ints, weights: Floats
) -> list[tuple[int, Ints, Floats]]:
    """Each child of an inner node, with the rows and weights that it gets."""
    width, first = tree.n_children[node], tree.first_child[node]
    dealt, parts, starts = divide(
        sample, tree.attribute[node], tree.kind[node], tree.threshold[node], width, rows, weights
    )
    return [
        (first + b, dealt[starts[b] : starts[b + 1]], parts[starts[b] : starts[b + 1]]) for b in range(width)
    ]


@kernel
def distribute(tree: Tree, sample: Sample, top: int, rows: Ints, weights: Floats, counts: Floats) -> None:
    """Send the rows down from ``top``, and write the class weights of every node below it into ``counts``."""
    pending = [(top, rows, weights)]
    while len(pending):
        node, rows, weights = pending.pop()
        counts[node] = 0.0
        for i, row in enumerate(rows):
            counts[node, sample.y[row]] += weights[i]
        if tree.n_children[node]:
            pending.extend(children_of(tree, sample, node, rows, weights))


@kernel
def descendants(tree: Tree, top: int) -> list[int]:
    """The node and all below it, level by level."""
    nodes, done = [top], 0
    while done < len(nodes):
        first = tree.first_child[nodes[done]]
        for child in range(first, first + tree.n_children[nodes[done]]):
            nodes.append(child)  # noqa: PERF402 (numba compiles this quicker than extend)
        done += 1
    return nodes


def compacted(tree: Tree) -> Tree:
    """The tree without the nodes that pruning cut off."""
    kept = np.array(descendants(tree, 0))
    widths = tree.n_children[kept]
    first_child = np.cumsum(widths) - widths + 1
    return Tree(
        tree.attribute[kept], tree.kind[kept], tree.threshold[kept], first_child, widths, tree.counts[kept]
    )


@kernel
def _visit(tree: Tree, totals: Floats, row: Floats, nodes: Ints, weights: Floats) -> int:
    """Write the nodes that a new row reaches and its weight at each, and give their number."""
    nodes[0], weights[0] = 0, 1.0
    done, found = 0, 1
    while done < found:
        node, weight = nodes[done], weights[done]
        done += 1
        if not tree.n_children[node]:
            continue
        first = tree.first_child[node]
        branch = branch_of(row[tree.attribute[node]], tree.kind[node], tree.threshold[node])
        if branch != MISSING:
            nodes[found], weights[found] = first + branch, weight
            found += 1
            continue
        for child in range(first, first + tree.n_children[node]):
            if totals[child] > 0:
                nodes[found], weights[found] = child, weight * totals[child] / totals[node]
                found += 1
    return found


@kernel
def mix_leaves(tree: Tree, totals: Floats, leaf_probabilities: Floats, values: Floats) -> Floats:
    """Each row's class probabilities: those of the leaves that it reaches, by its weight at each."""
    mixed = np.zeros((len(values), tree.counts.shape[1]))
    nodes, weights = np.empty(len(totals), np.int64), np.empty(len(totals))
    for i in range(len(values)):
        for at in range(_visit(tree, totals, values[i], nodes, weights)):
            if not tree.n_children[nodes[at]]:
                for k in range(mixed.shape[1]):
                    mixed[i, k] += weights[at] * leaf_probabilities[nodes[at], k]
    return mixed


@kernel
def count_arrivals(tree: Tree, totals: Floats, values: Floats, y: Ints) -> Floats:
    """Nodes by classes: the weight of the new rows that arrive."""
    counts = np.zeros(tree.counts.shape)
    nodes, weights = np.empty(len(totals), np.int64), np.empty(len(totals))
    for i in range(len(values)):
        for at in range(_visit(tree, totals, values[i], nodes, weights)):
            counts[nodes[at], y[i]] += weights[at]
    return counts


def node_probabilities(tree: Tree) -> Floats:
    """Nodes by classes, for a compact tree. A node that no training row reached answers as its parent."""
    totals = tree.counts.sum(axis=1)
    parents = np.repeat(np.arange(len(totals)), tree.n_children)
    source = np.arange(len(totals))
    for node in np.flatnonzero(totals < EPSILON):
        source[node] = source[parents[node - 1]]
    return np.asarray(tree.counts[source] / totals[source, None])
