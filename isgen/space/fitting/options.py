"""How a space is to be fitted, checked once for the page and the shell."""

from typing import Annotated, Literal

from pydantic import Field

from isgen.errors import InputError
from isgen.validation import Flag, Whole, validated

MOST_SELECTED = 30


@validated(kw_only=True)
class FitOptions:
    select: Annotated[Whole, Field(ge=2, le=MOST_SELECTED, title="The number of features to keep")] | None = (
        None
    )
    differences: Flag = False
    dimensions: Annotated[Literal[2, 3], Field(title="The number of dimensions")] = 2

    def __post_init__(self) -> None:
        if self.select is not None and self.select < self.dimensions:
            raise InputError(
                f"{self.dimensions} dimensions need {self.dimensions} features, not {self.select}."
            )


USUAL_FIT = FitOptions()
