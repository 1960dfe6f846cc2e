"""Fetching a file from the web."""

import ssl
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError
from urllib.request import urlopen

import certifi

from isgen.errors import IsgenError

_PIECE_BYTES = 2**20


class DownloadError(IsgenError):
    """A download failed. Where the server refused it, its status and the start of its answer are kept."""

    def __init__(self, address: str, error: Exception) -> None:
        reason = error if isinstance(error, HTTPError) else getattr(error, "reason", None) or error
        self.broke_off = isinstance(reason, IncompleteRead | ConnectionResetError)
        self.cause = "the connection broke off" if self.broke_off else str(reason)
        self.status, self.answer, self.retry_after = 0, "", 0
        if isinstance(error, HTTPError):
            self.status = error.code
            with suppress(ValueError):
                self.retry_after = int(error.headers.get("Retry-After", ""))
            with error, suppress(OSError, HTTPException):
                self.answer = error.read(2000).decode(errors="replace")
        super().__init__(f"Cannot download {address} ({self.cause}).")


def pieces_of(address: str, timeout: float, check_size: Callable[[int], None]) -> Iterator[bytes]:
    """The content, piece by piece. ``check_size`` gets the announced size, and then the bytes so far."""
    if not address.startswith(("http://", "https://")):
        raise IsgenError(f"{address[:80]!r} is not a web address.")
    context = ssl.create_default_context()  # The system's authorities, or those of SSL_CERT_FILE.
    context.load_verify_locations(certifi.where())  # python.org's macOS build comes with none.
    try:
        with urlopen(address, timeout=timeout, context=context) as response:
            check_size(response.length or 0)
            n_bytes = 0
            while piece := response.read(_PIECE_BYTES):
                check_size(n_bytes := n_bytes + len(piece))
                yield piece
            if response.length:
                raise IncompleteRead(b"", response.length)
    except IsgenError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(address, error) from None
