"""A fitted tree in the table's own words, for reading and drawing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from isgen.learners.c45.tree import AT_MOST, EACH_LABEL, Tree

if TYPE_CHECKING:  # Pages draw nodes without loading scikit-learn.
    from isgen.learners.columns import Columns


class Node(NamedTuple):
    """One entry of a list in which every node comes just before its subtree."""

    parent: int | None
    """The parent's place in the list."""
    depth: int
    condition: str
    """What leads here from the parent, such as ``<= 0.6`` or ``= red``. Empty at the root."""
    attribute: str | None
    """The attribute that this node tests. None at a leaf."""
    prediction: str
    counts: tuple[float, ...]
    """The weight of the training rows of each class, in the order of ``classes_``."""


def outline(tree: Tree, columns: "Columns", names: Sequence[str], predictions: Sequence[str]) -> list[Node]:
    nodes: list[Node] = []
    pending: list[tuple[int, int | None, int, str]] = [(0, None, 0, "")]
    while pending:
        at, parent, depth, condition = pending.pop()
        attribute = None
        if tree.n_children[at]:
            attribute = names[tree.attribute[at]]
            branches = enumerate(_conditions(tree, at, columns), start=tree.first_child[at])
            pending += reversed([(child, len(nodes), depth + 1, text) for child, text in branches])
        nodes.append(
            Node(parent, depth, condition, attribute, predictions[at], tuple(tree.counts[at].tolist()))
        )
    return nodes


def _conditions(tree: Tree, node: int, columns: "Columns") -> list[str]:
    threshold = tree.threshold[node]
    if tree.kind[node] == AT_MOST:
        return [f"{sign} {threshold:.12g}" for sign in ("<=", ">")]
    labels = columns.labels[tree.attribute[node]]
    if tree.kind[node] == EACH_LABEL:
        return [f"= {label}" for label in labels]
    return [f"{sign} {labels[int(threshold)]}" for sign in ("=", "!=")]


def as_text(nodes: Sequence[Node]) -> str:
    """A line for each branch. A leaf ends with its class, its training rows and the errors among them."""
    lines = []
    for node in nodes[1:] or nodes:
        test = "" if node.parent is None else f"{nodes[node.parent].attribute} {node.condition}"
        total = sum(node.counts)
        errors = round(total - max(node.counts), 2)
        leaf = f": {node.prediction} ({round(total, 2):.10g}{f'/{errors:.10g}' if errors else ''})"
        lines.append("|   " * (node.depth - 1) + test + (leaf if node.attribute is None else ""))
    return "\n".join(lines)
