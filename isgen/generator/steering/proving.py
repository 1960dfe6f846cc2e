"""Real runs on a model. Landmarkers stand in badly for some learners, and for the network above all."""

import warnings
from dataclasses import replace

import numpy as np

from isgen.arrays import Floats
from isgen.generator.duel import fit_predict_named
from isgen.generator.duel.family import Entrant
from isgen.generator.steering.course import STAND_INS
from isgen.learners.families import FAMILY_OF

JUDGES = ("LogReg", "LDA", "RBF_SVM", "MLP", "KNN", "RandF", "LightGBM", "QDA")
TRAINING_SAMPLES, TEST_ROWS = 2, 1500


def real_leads(entrant: Entrant, rng: np.random.Generator) -> Floats:
    """For each family of ``STAND_INS``, how much less its best judge errs than any other."""
    errors = np.mean([_errors(entrant, rng) for _ in range(TRAINING_SAMPLES)], axis=0)
    families = np.array([FAMILY_OF[name] for name in JUDGES])
    return np.array([errors[families != each].min() - errors[families == each].min() for each in STAND_INS])


def _errors(entrant: Entrant, rng: np.random.Generator) -> Floats:
    """Weighted errors, as the classes are even."""
    trained = round(0.9 * entrant.size.rows)
    table = entrant.table(int(rng.integers(2**31)), trained + TEST_ROWS)
    parts = np.split(rng.permutation(table.n_rows), [trained])
    train, test = (replace(table, values=table.values[rows], y=table.y[rows]) for rows in parts)
    with warnings.catch_warnings(action="ignore"):
        wrong = [fit_predict_named(name)(train, test, 0) != test.y for name in JUDGES]
    return np.asarray(2 * np.mean(wrong, axis=1) / table.n_classes)
