"""What assets/uploads.js reports of the files that it was given."""

from pydantic import BaseModel

from isgen._support.validation import parsed
from isgen.errors import InputError


class Arrival(BaseModel):
    name: str
    key: str | None = None
    """In the staging folder, if the file got there."""
    too_large: bool = False
    error: str = ""

    def staged_key(self, most_bytes: int) -> str:
        if self.too_large:
            raise InputError(
                f"{self.name} is larger than {most_bytes // 2**20} MB, which is the page's limit."
            )
        if self.key is None:
            raise InputError(f"{self.name} did not arrive. {self.error or 'Check that isgen is running.'}")
        return self.key


def arrivals(uploaded: object) -> list[Arrival]:
    files = uploaded.get("files") if isinstance(uploaded, dict) else []
    return parsed(list[Arrival], files)
