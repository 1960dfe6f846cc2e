"""Run the experiments of both papers again. docs/experiments.md describes them."""

from isgen.reproduce.plan import Part, ReproductionPlan
from isgen.reproduce.report import Reproduction
from isgen.reproduce.summary import Summary

__all__ = ["Part", "Reproduction", "ReproductionPlan", "Summary"]
