"""How an algorithm that cannot run is marked wherever it is named."""

from collections.abc import Container

MARK = "cannot run"


def marked(name: str, unavailable: Container[str]) -> str:
    return f"{name} ({MARK})" if name in unavailable else name
