"""Run the experiments of both papers again. docs/experiments.md describes them."""

from isgen.services.reproduce.plan import Part, ReproductionPlan
from isgen.services.reproduce.report import Reproduction
from isgen.services.reproduce.summary import Summary

__all__ = ["Part", "Reproduction", "ReproductionPlan", "Summary"]
