"""Cut a grown tree back, in place."""

import numpy as np
from scipy.special import ndtri

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import kernel
from isgen.learners.c45.tree import (
    EPSILON,
    Sample,
    Tree,
    children_of,
    count_arrivals,
    descendants,
    distribute,
    node_probabilities,
)

_TRAINING_SLACK = 1e-3
_ESTIMATE_SLACK = 0.1 + EPSILON
"""The smaller tree wins unless it is expected to make this many more errors."""


def collapse(tree: Tree) -> None:
    """Make a leaf of every subtree that does no better than a leaf on the training rows."""
    _cut_useless(tree, tree.counts.sum(axis=1) - tree.counts.max(axis=1), _TRAINING_SLACK)


def prune_on_held_out(tree: Tree, values: Floats, y: Ints) -> None:
    """Reduced-error pruning: make a leaf of every subtree that does no better than one on these rows."""
    arrivals = count_arrivals(tree, tree.counts.sum(axis=1), values, y)
    right = arrivals[np.arange(len(arrivals)), node_probabilities(tree).argmax(axis=1)]
    _cut_useless(tree, arrivals.sum(axis=1) - right, EPSILON)


def prune_pessimistically(tree: Tree, sample: Sample, confidence: float, raising: bool) -> None:
    """From the leaves up, put a leaf or its largest branch in a subtree's place if that promises no worse."""
    _prune(tree, sample, np.arange(len(sample.y)), confidence, float(ndtri(1 - confidence)), raising)


@kernel
def _cut_useless(tree: Tree, errors: Floats, slack: float) -> None:
    """``errors`` are each node's as a leaf. Children come after their parent, so this works backwards."""
    for node in range(len(errors) - 1, -1, -1):
        if tree.n_children[node]:
            first = tree.first_child[node]
            below = errors[first : first + tree.n_children[node]].sum()
            if below >= errors[node] - slack:
                tree.n_children[node] = 0
            else:
                errors[node] = below


@kernel
def _normal_limit(errors: float, total: float, z: float) -> float:
    """Wilson's upper limit on the number of errors, with a continuity correction."""
    if errors + 0.5 >= total:
        return max(total, errors)
    rate = (errors + 0.5) / total
    spread = z * np.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
    return float(total * (rate + z * z / (2 * total) + spread) / (1 + z * z / total))


@kernel
def _leaf_estimate(counts: Floats, confidence: float, z: float) -> float:
    """The errors to expect of a leaf: exact for none in training, and interpolated up to one."""
    total = counts.sum()
    if total < EPSILON:
        return 0.0
    errors = total - counts.max()
    limit = _normal_limit(max(errors, 1.0), total, z)
    if errors >= 1:
        return limit
    flawless = total * (1 - confidence ** (1 / total))
    return float(flawless + errors * (limit - flawless))


@kernel
def _tree_estimate(tree: Tree, top: int, counts: Floats, confidence: float, z: float) -> float:
    total = 0.0
    for node in descendants(tree, top):
        if not tree.n_children[node]:
            total += _leaf_estimate(counts[node], confidence, z)
    return total


@kernel
def _largest_child(tree: Tree, node: int) -> int:
    """The last, where there is a tie."""
    largest, most = 0, 0.0
    for child in range(tree.first_child[node], tree.first_child[node] + tree.n_children[node]):
        if tree.counts[child].sum() > most - EPSILON:
            largest, most = child, tree.counts[child].sum()
    return largest


@kernel
def _raise(tree: Tree, child: int, node: int) -> None:
    for field in (tree.attribute, tree.kind, tree.first_child, tree.n_children):
        field[node] = field[child]
    tree.threshold[node] = tree.threshold[child]


@kernel
def _prune(tree: Tree, sample: Sample, rows: Ints, confidence: float, z: float, raising: bool) -> None:
    pending = [(0, rows, np.ones(len(rows)))]
    opened, trial = np.zeros(len(tree.counts), np.bool_), np.empty(tree.counts.shape)
    while len(pending):
        node, rows, weights = pending[-1]
        if not tree.n_children[node]:
            pending.pop()
            continue
        opened[node] = not opened[node]
        if opened[node]:
            pending.extend(children_of(tree, sample, node, rows, weights))
            continue
        as_tree = _tree_estimate(tree, node, tree.counts, confidence, z)
        largest, as_branch = _largest_child(tree, node), np.inf
        if raising and tree.n_children[largest]:
            distribute(tree, sample, largest, rows, weights, trial)
            as_branch = _tree_estimate(tree, largest, trial, confidence, z)
        if _leaf_estimate(tree.counts[node], confidence, z) < min(as_tree, as_branch) + _ESTIMATE_SLACK:
            tree.n_children[node] = 0
        elif as_branch < as_tree + _ESTIMATE_SLACK:
            # The node stays on the stack: with more rows, the raised branch is pruned afresh.
            _raise(tree, largest, node)
            distribute(tree, sample, node, rows, weights, tree.counts)
        else:
            pending.pop()
