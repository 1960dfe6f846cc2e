import numpy as np
import pytest
from scipy.stats import entropy
from sklearn import metrics

from isgen.evaluation.metrics import METRICS, FoldAnswers, majority_errors, score


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_scores_agree_with_scikit_learn(classes):
    random = np.random.default_rng(classes)
    y = random.choice(classes, 500, p=random.dirichlet(np.full(classes, 5)))
    votes = random.integers(1, 5, (500, classes)) + 2 * np.eye(classes)[y]  # Whole numbers give ties.
    probabilities = votes / votes.sum(axis=1, keepdims=True)
    predicted = probabilities.argmax(axis=1)
    scores = score([FoldAnswers(y, predicted, probabilities, probabilities)])

    truth, matrix = np.eye(classes)[y], metrics.confusion_matrix(y, predicted)
    wrong = [(each[0, 1] + each[1, 0]) / 500 for each in metrics.multilabel_confusion_matrix(y, predicted)]
    expected = {
        "accuracy": metrics.accuracy_score(y, predicted),
        "error": metrics.zero_one_loss(y, predicted),
        "weighted_error": np.average(wrong, weights=np.bincount(y)),
        "balanced_error": 1 - metrics.balanced_accuracy_score(y, predicted),
        "mean_absolute_error": metrics.mean_absolute_error(truth, probabilities),
        "kappa": metrics.cohen_kappa_score(y, predicted),
        "f1": metrics.f1_score(y, predicted, average="macro"),
        "auc": metrics.roc_auc_score(truth, probabilities, average="weighted"),
    }
    assert {name: getattr(scores, name) for name in expected} == pytest.approx(expected)
    assert scores.confusion == tuple((i, j, count) for (i, j), count in np.ndenumerate(matrix) if count)


@pytest.mark.parametrize("counts", [(70, 30), (5, 80, 15), (10,) * 9])
def test_the_baselines_are_the_scores_of_naming_the_largest_class(counts):
    y = np.repeat(np.arange(len(counts)), counts)
    predicted = np.full(len(y), np.argmax(counts))
    scores = score([FoldAnswers(y, predicted, np.eye(len(counts))[predicted], None)])
    errors = {name: getattr(scores, name) for name in METRICS}
    assert majority_errors(counts) == pytest.approx(errors | {"auc": 0.5, "log_loss": entropy(counts)})
    assert (scores.kappa, scores.auc) == (pytest.approx(0), None)
