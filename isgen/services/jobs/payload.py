"""What a job is asked to do, as a value that its row keeps as JSON."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from isgen.store.records import Json
from isgen.validation import plain_errors


class Payload(BaseModel):
    """Rows outlive releases, so a new field needs a default. Unknown fields are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """A value that is None counts as not given."""
        with plain_errors(cls):
            return cls.model_validate({key: value for key, value in values.items() if value is not None})

    def to_json(self) -> Json:
        return self.model_dump(mode="json")
