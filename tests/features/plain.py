"""The features as docs/features.md words them: slow, and sharing no code with the kernels."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.metrics import confusion_matrix, mutual_info_score
from sklearn.svm import SVC


def scaled(X):
    return (X - X.min(axis=0)) / np.ptp(X, axis=0)


def sides(y):
    return [y == label for label in range(y.max() + 1 if y.max() > 1 else 1)]


def label_entropy(labels):
    return entropy(np.unique(labels, return_counts=True)[1])


def binned(dataset):
    n = dataset.n_rows
    bins = max(2, int(n ** (1 / 3)))
    positions = [i * (n // bins) - 1 + (i <= n % bins) for i in range(1, bins)]
    return [
        column if attribute.labels else np.searchsorted(np.sort(column)[positions], column, side="left")
        for attribute, column in zip(dataset.attributes, dataset.values.T, strict=True)
    ]


def h_x(dataset):
    return max(map(label_entropy, binned(dataset))) / np.log(dataset.n_rows)


def h_c(dataset):
    return label_entropy(dataset.y) / np.log(dataset.n_rows)


def mi(dataset):
    return np.mean([mutual_info_score(column, dataset.y) for column in binned(dataset)])


def dn_er(dataset):
    y = dataset.y
    splits = [column <= value for column in dataset.values.T for value in np.unique(column)[:-1]]
    gains = [label_entropy(y) + label_entropy(left) - label_entropy(2 * y + left) for left in splits]
    ratios = np.array(gains) / [label_entropy(left) for left in splits]
    left = splits[np.argmax(ratios > ratios.max() - 1e-10)]
    predicted = np.where(left, np.bincount(y[left]).argmax(), np.bincount(y[~left]).argmax())
    counts = confusion_matrix(y, predicted)
    mistakes = counts.sum(axis=0) + counts.sum(axis=1) - 2 * np.diag(counts)
    return counts.sum(axis=1) @ mistakes / len(y) ** 2


def sd_v(dataset):
    distances = cdist(*[scaled(dataset.values)] * 2)
    means = []
    for row, to_all in enumerate(distances / distances.max()):
        others = np.delete(to_all, row)
        powers = -2 * others / np.maximum(1 - others, 1e-12)
        means.append(np.average(others, weights=2 ** (powers - powers.max())))
    return np.std(means, ddof=1) * np.sqrt(len(means))


def outside_overlap(X, inside):
    low = np.maximum(X[inside].min(axis=0), X[~inside].min(axis=0))
    high = np.minimum(X[inside].max(axis=0), X[~inside].max(axis=0))
    return (low > X) | (high < X)


def f3(dataset):
    return np.mean(
        [outside_overlap(dataset.values, inside).mean(axis=0).max() for inside in sides(dataset.y)]
    )


def f4(dataset):
    def removed(X, inside):
        while X.shape[1]:
            outside = outside_overlap(X, inside)
            best = outside.sum(axis=0).argmax()
            X, inside = np.delete(X[~outside[:, best]], best, axis=1), inside[~outside[:, best]]
            if inside.all() or not inside.any():
                return 1
        return 1 - len(X) / dataset.n_rows

    return np.mean([removed(dataset.values, inside) for inside in sides(dataset.y)])


def l2(dataset):
    X = scaled(dataset.values)
    svm = SVC(kernel="linear", C=0.05, tol=1e-6)
    return np.mean([1 - svm.fit(X, inside).score(X, inside) for inside in sides(dataset.y)])


def n1(dataset):
    X = scaled(dataset.values).astype(np.float32)
    squares = sum((column[:, None] - column) ** 2 for column in X.T)
    reach, parents, outside = squares[0].copy(), np.zeros(len(X), dtype=int), list(range(1, len(X)))
    edges = []
    while outside:
        row = min(outside, key=reach.__getitem__)
        outside.remove(row)
        edges.append((row, parents[row]))
        nearer = squares[row] < reach
        reach[nearer], parents[nearer] = squares[row, nearer], row
    touching = [
        {row for a, b in edges if inside[a] != inside[b] for row in (a, b)} for inside in sides(dataset.y)
    ]
    return np.mean([len(rows) / len(X) for rows in touching])


def splitmix(index):
    state = (index + 1) * 0x9E3779B97F4A7C15 % 2**64
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    state = (state ^ state >> 27) * 0x94D049BB133111EB % 2**64
    return ((state ^ state >> 31) >> 11) / 2**53


def n4(dataset):
    X = scaled(dataset.values)
    n, m = X.shape
    shares = []
    for stream, side in enumerate(half for inside in sides(dataset.y) for half in (inside, ~inside)):
        rows, points = X[side], []
        for point in range(min(n, 2000)):
            first, second, *weights = (splitmix((stream * 2000 + point) * (m + 2) + i) for i in range(m + 2))
            start = int(first * len(rows))
            end = (start + 1 + int(second * (len(rows) - 1))) % len(rows)
            points.append(rows[start] + weights * (rows[end] - rows[start]))
        shares.append(np.mean(~side[cdist(points, X).argmin(axis=1)]))
    return np.mean(shares)
