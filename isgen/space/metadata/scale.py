"""What the results of a table mean. isgen holds them all so that lower is better."""

from typing import Literal, NamedTuple

Unit = Literal["error", "percent", "cost"]
Better = Literal["lower", "higher"]


class StatedScale(NamedTuple):
    """What the user has said of a file's results. The rest is read off the numbers."""

    unit: Unit | None = None
    better: Better | None = None


class ResultScale(NamedTuple):
    """Accuracies are held as errors, and any other result where higher is better as its negative."""

    unit: Unit = "error"
    better: Better = "lower"

    @property
    def is_error(self) -> bool:
        return self.unit != "cost"

    @property
    def noun(self) -> str:
        return "error" if self.is_error else "cost" if self.better == "lower" else "negated score"

    @property
    def description(self) -> str:
        if not self.is_error:
            return "costs, where lower is better" if self.better == "lower" else "scores, shown negated"
        in_percent = " in percent" * (self.unit == "percent")
        if self.better == "lower":
            return f"error rates{in_percent}, where lower is better"
        return f"accuracies{in_percent}, shown as errors (1 − accuracy)"


UNSTATED, ERROR_RATES = StatedScale(), ResultScale()
