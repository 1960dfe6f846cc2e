"""Build a dataset on which one algorithm beats others. docs/weaknesses.md describes the method."""

from isgen.generator.duel.scoring import FitPredict, SandboxedFitPredict, fit_predict_named
from isgen.generator.duel.search import DuelSearch

__all__ = ["DuelSearch", "FitPredict", "SandboxedFitPredict", "fit_predict_named"]
