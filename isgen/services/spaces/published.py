"""The table that the paper's authors published. It is theirs, so isgen fetches it and does not ship it."""

import codecs
import hashlib
import os

from isgen._support.downloading import DownloadError, pieces_of
from isgen.errors import InputError, IsgenError

_FILE = "87fe24e3b116e46fad7ac98f9bca01a54237d238/trial/metadata_test.csv"
URL = f"https://raw.githubusercontent.com/andremun/InstanceSpace/{_FILE}"
PAGE_URL = f"https://github.com/andremun/InstanceSpace/blob/{_FILE}"
URL_VARIABLE = "ISGEN_PUBLISHED_URL"
SHA256 = "b1100ac00b60400faf354c95246ec57172bb53ed9963e5fb1b4cf34c613669ae"
TIMEOUT_SECONDS = 15
MOST_BYTES = 2**20

CREDIT = "Muñoz, Villanova, Baatar and Smith-Miles, from github.com/andremun/InstanceSpace"
CAVEAT = (
    "The authors measured these datasets with their own code and did not publish their sizes. "
    "They are never pooled with isgen's own datasets in footprints or the selector."
)
BY_HAND = f"Save {URL} on a machine that can reach it, and bring that copy here."
_IMPORT_HINT = "In the shell, add it with `isgen space import --published FILE`."


def download() -> bytes:
    address = os.environ.get(URL_VARIABLE) or URL
    if not address.startswith(("http://", "https://")):
        raise InputError(f"{URL_VARIABLE} must start with http:// or https://.")
    try:
        content = b"".join(pieces_of(address, TIMEOUT_SECONDS, _check_size))
    except DownloadError as error:
        raise IsgenError(
            f"Cannot download the published table ({error.cause}). {BY_HAND}", _IMPORT_HINT
        ) from None
    if not is_published(content):
        raise IsgenError(
            f"The download is not the published table: its SHA-256 differs. {BY_HAND}", _IMPORT_HINT
        )
    return content


def is_published(content: bytes) -> bool:
    """Whether this is the table, though an editor or git may have changed its line endings or added a BOM."""
    return len(content) <= MOST_BYTES and hashlib.sha256(_as_published(content)).hexdigest() == SHA256


def verified(content: bytes) -> bytes:
    """The table's bytes as the authors wrote them."""
    if not is_published(content):
        raise InputError(
            f"This is not the published table: its SHA-256 differs. Save {URL} without opening it in a "
            "spreadsheet.",
            "For a table of your own, use `isgen space fit`.",
        )
    return _as_published(content)


def _check_size(n_bytes: int) -> None:
    if n_bytes > MOST_BYTES:
        raise IsgenError(f"The download is not the published table: it is too large. {BY_HAND}", _IMPORT_HINT)


def _as_published(content: bytes) -> bytes:
    return b"".join(line + b"\n" for line in content.removeprefix(codecs.BOM_UTF8).splitlines())
