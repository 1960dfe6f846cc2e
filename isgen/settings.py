"""Where isgen keeps its state, as the environment describes it."""

import os
import re
from dataclasses import field
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import parse_qsl, unquote, urlencode

import certifi
from platformdirs import user_data_path
from pydantic import AfterValidator

from isgen._support.validation import validated
from isgen.errors import InputError


def _url_prefix(given: str) -> str:
    """The path as "" or "/a/b", if it can stand as it is in a link, a route and a cookie."""
    if ".." in unquote(given) or re.search(r"""://|[?#<> \\'"`]""", given) or not given.isprintable():
        raise InputError(
            f"The URL prefix must be a plain path such as /user/ada/isgen, not {given!r}. It cannot hold two "
            "dots in a row, ?, #, <, >, spaces, backslashes, quotes or control characters."
        )
    return "".join(f"/{part}" for part in given.split("/") if part not in ("", "."))


def _redis_url(given: str | None) -> str | None:
    if given and not given.startswith(("redis://", "rediss://")):
        raise InputError("ISGEN_REDIS_URL must start with redis:// or rediss://.")
    return _verifying(given) if given and given.startswith("rediss://") else given


def _verifying(url: str) -> str:
    """The URL with its TLS options spelt out. Celery would otherwise accept any certificate."""
    address, _, query = url.partition("?")
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(query))
    options.setdefault("ssl_ca_certs", certifi.where())  # On top of the system's authorities.
    # Celery's manual spells it CERT_REQUIRED, which the cache's client does not take.
    options["ssl_cert_reqs"] = options["ssl_cert_reqs"].lower().removeprefix("cert_")
    if options["ssl_cert_reqs"] not in ("required", "optional", "none"):
        raise InputError("In ISGEN_REDIS_URL, ssl_cert_reqs must be required, optional or none.")
    return f"{address}?{urlencode(options)}"


@validated()
class Settings:
    """Where isgen keeps its state, and how its dashboard is reached."""

    home: Path
    database_url: str | None = None
    """None is a SQLite file in the home."""
    redis_url: Annotated[str | None, AfterValidator(_redis_url)] = None
    """None is a queue and a cache in folders of the home. A rediss:// URL gains its TLS options."""
    token: str | None = field(default=None, repr=False)
    """None keeps the dashboard to this machine."""
    url_prefix: Annotated[str, AfterValidator(_url_prefix)] = ""
    """The path that the dashboard is served under, such as ``/user/ada/isgen``."""

    @classmethod
    def from_environment(cls) -> Self:
        home = os.environ.get("ISGEN_HOME") or user_data_path("isgen", appauthor=False)
        names = ("DATABASE_URL", "REDIS_URL", "TOKEN")
        database_url, redis_url, token = (os.environ.get(f"ISGEN_{name}") or None for name in names)
        prefix = os.environ.get("ISGEN_URL_PREFIX", "")
        return cls(Path(home).expanduser().absolute(), database_url, redis_url, token, prefix)

    def to_environment(self) -> dict[str, str]:
        """The variables that give a child process these same settings."""
        return {
            "ISGEN_HOME": str(self.home),
            "ISGEN_DATABASE_URL": self.database_url or "",
            "ISGEN_REDIS_URL": self.redis_url or "",
            "ISGEN_TOKEN": self.token or "",
            "ISGEN_URL_PREFIX": self.url_prefix,
        }

    def folder(self, name: str = "") -> Path:
        """The home, or a folder inside it, created on first use."""
        path = self.home / name
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot create {path}: {error.strerror}. Set ISGEN_HOME to a folder that you can write to."
            ) from None
        return path
