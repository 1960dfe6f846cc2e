"""Build a dataset on which one algorithm beats another. docs/generating.md describes the method."""

from isgen.generator.duel.fit_predict import FitPredict, SandboxedFitPredict, fit_predict_named
from isgen.generator.duel.search import Duel

__all__ = ["Duel", "FitPredict", "SandboxedFitPredict", "fit_predict_named"]
