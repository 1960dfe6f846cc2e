"""Quinlan's C4.5 decision tree, behaving as Weka's J48 does."""

from numbers import Integral, Real
from typing import ClassVar

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted

from isgen._support.arrays import Bools, Floats, Ints
from isgen.errors import InputError
from isgen.learners.base import TableClassifier
from isgen.learners.c45.growing import grow
from isgen.learners.c45.pruning import collapse, prune_on_held_out, prune_pessimistically
from isgen.learners.c45.tree import AT_MOST, Sample, Tree, compacted, mix_leaves, node_probabilities
from isgen.learners.columns import CodedTable
from isgen.learners.outline import Node, as_text, outline
from isgen.learners.table_coder import TableCoder


class J48(TableClassifier):
    """A C4.5 decision tree, with gain ratio, a branch for each label, fractional missing values and pruning.

    Parameters
    ----------
    confidence : float, default=0.25
        The confidence of pessimistic pruning, up to 0.5. Lower prunes more.
    min_leaf : int, default=2
        A test needs two branches with at least this many rows.
    binary_splits : bool, default=False
        Test one label against the rest, instead of giving each label a branch.
    reduced_error_pruning : bool, default=False
        Prune on held-out rows instead of pessimistically.
    unpruned : bool, default=False
        Keep every subtree that lowers the training error.
    subtree_raising : bool, default=True
        Let pessimistic pruning put a node's largest branch in its place.
    folds : int, default=3
        Reduced-error pruning holds out one row in this many.
    random_state : int, RandomState or None, default=0
        Picks the held-out rows.

    Attributes
    ----------
    n_leaves_ : int
        The number of leaves, with those of labels that no training row had.
    n_nodes_ : int
        The number of nodes, leaves included.

    Examples
    --------
    >>> from isgen.learners import J48
    >>> tree = J48().fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> print(tree.to_text())
    x0 <= 2: low (2)
    x0 > 2: high (2)
    """

    _parameter_constraints: ClassVar = {
        "confidence": [Interval(Real, 1e-15, 0.5, closed="both")],
        "min_leaf": [Interval(Integral, 1, None, closed="left")],
        "binary_splits": ["boolean"],
        "reduced_error_pruning": ["boolean"],
        "unpruned": ["boolean"],
        "subtree_raising": ["boolean"],
        "folds": [Interval(Integral, 2, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        min_leaf: int = 2,
        binary_splits: bool = False,
        reduced_error_pruning: bool = False,
        unpruned: bool = False,
        subtree_raising: bool = True,
        folds: int = 3,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.binary_splits = binary_splits
        self.reduced_error_pruning = reduced_error_pruning
        self.unpruned = unpruned
        self.subtree_raising = subtree_raising
        self.folds = folds
        self.random_state = random_state

    def nodes(self) -> list[Node]:
        """The fitted tree, every node just before its subtree."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(self.n_features_in_)])
        predictions = [str(label) for label in self._most_probable(self.node_probabilities_)]
        return outline(self._readable_tree(), self.columns_, names, predictions)

    def to_text(self) -> str:
        """The fitted tree as indented text."""
        return as_text(self.nodes())

    def _readable_tree(self) -> Tree:
        return self.tree_

    def _fit(self, values: Floats, y: Ints) -> None:
        if self.unpruned and self.reduced_error_pruning:
            raise InputError("J48 cannot be both unpruned and pruned by reduced error. Choose one.")
        sample = Sample(np.array(values.T, order="C"), y, np.empty(len(y), dtype=np.int64))
        held_out = self._held_out(y)
        tree = grow(
            sample,
            np.flatnonzero(~held_out),
            self.columns_.label_counts,
            n_classes=self.n_declared_classes_,
            min_leaf=self.min_leaf,
            binary=bool(self.binary_splits),
        )
        if held_out.any():
            tree = compacted(tree)
            prune_on_held_out(tree, np.ascontiguousarray(values[held_out]), y[held_out])
        else:
            collapse(tree)
            if not self.unpruned:
                prune_pessimistically(tree, sample, float(self.confidence), bool(self.subtree_raising))
        self.tree_ = compacted(tree)
        self.node_probabilities_ = node_probabilities(self.tree_)
        self.n_nodes_ = len(self.tree_.n_children)
        self.n_leaves_ = int(np.count_nonzero(self.tree_.n_children == 0))

    def _held_out(self, y: Ints) -> Bools:
        """A stratified fold for reduced-error pruning, and otherwise no row."""
        held_out = np.zeros(len(y), dtype=np.bool_)
        if self.reduced_error_pruning:
            shuffled = check_random_state(self.random_state).permutation(len(y))
            by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
            held_out[by_class[self.folds - 1 :: self.folds]] = True
        return held_out

    def _probabilities(self, values: Floats) -> Floats:
        totals = self.tree_.counts.sum(axis=1)
        return mix_leaves(self.tree_, totals, self.node_probabilities_, np.array(values, order="C"))


class SpacedJ48(J48):
    """J48 as the map runs it: no shift or change of unit alters its tree."""

    def stages(self) -> tuple[TableCoder, J48]:
        return TableCoder(space=True), J48(**self.get_params())

    def _fit(self, values: Floats, y: Ints) -> None:
        self.coder_ = TableCoder(space=True)
        super()._fit(self.coder_.fit_transform(CodedTable(self.columns_, values)).values, y)

    def _probabilities(self, values: Floats) -> Floats:
        return super()._probabilities(self.coder_.transform(CodedTable(self.columns_, values)).values)

    def _readable_tree(self) -> Tree:
        tree, thresholds = self.tree_, self.tree_.threshold.copy()
        for node in np.flatnonzero((tree.kind == AT_MOST) & (tree.n_children > 0)):
            thresholds[node] = self.coder_.spacing_.value_at(tree.attribute[node], thresholds[node])
        return tree._replace(threshold=thresholds)


def warm_up() -> None:
    """Compile J48's kernels, or load them from the cache, so that the next fit is timed fairly.

    Examples
    --------
    >>> from isgen.learners import warm_up
    >>> warm_up()
    """
    X, y = np.arange(24.0).reshape(12, 2), np.arange(12) // 6
    for reduced in (False, True):
        J48(reduced_error_pruning=reduced).fit(X, y).predict(X)
