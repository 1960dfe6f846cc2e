"""Build a dataset that lands on a chosen spot. docs/generating.md describes the method."""

from isgen.generator.request import Request
from isgen.generator.result import Generated, Progress
from isgen.generator.search import Search, warm_up

__all__ = ["Generated", "Progress", "Request", "Search", "warm_up"]
