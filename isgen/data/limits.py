"""How large a file and its table may be."""

from isgen.errors import InputError

MEGABYTE = 2**20
MAX_UPLOAD_BYTES = 50 * MEGABYTE
MAX_UNPACKED_UPLOAD_BYTES = 250 * MEGABYTE
"""What a compressed upload may unpack to."""
MAX_FILE_BYTES = 1024 * MEGABYTE
"""A file on disk, and also what it may unpack to."""
MAX_ROWS = 2_000_000
MAX_ATTRIBUTES = 20_000
MAX_CLASSES = 2_000
MAX_CELLS = 250_000_000
MAX_UPLOAD_CELLS = 50_000_000


def size_text(n_bytes: int) -> str:
    megabytes = n_bytes / MEGABYTE
    return f"{megabytes / 1024:.3g} GB" if megabytes >= 1024 else f"{megabytes:.4g} MB"


def refuse_above(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise InputError(f"The table has {count:,} {things}, and the limit is {limit:,}.")
