"""What a reader needs in order to repeat a report, and to cite it."""

import json
import re
import shlex
from importlib.metadata import version
from typing import NamedTuple

from isgen.learners import learner_named
from isgen.services.report.findings import Findings

_DIGEST = re.compile(r"( with)? [0-9a-f]{8,}\b")
_MOST_SETTINGS_LENGTH = 600


class Edition(NamedTuple):
    """An algorithm's version, in words."""

    algorithm: str
    release: str
    fingerprints: str = ""
    """Of a user's code, by which an edited copy is told from it."""
    settings: str = ""


def editions(found: Findings) -> list[Edition]:
    """The algorithm's own first."""
    return [_edition(found, name) for name in (found.name, *found.rivals)]


def command(found: Findings) -> str:
    flags = ["--rivals", ",".join(found.rivals), "--metric", found.metric]
    flags += ["--threshold", f"{found.rule.threshold:g}", *["--generated"] * found.generated]
    return shlex.join(["isgen", "report", found.name, *flags])


def software() -> str:
    return f"isgen {version('isgen')}"


def _edition(found: Findings, name: str) -> Edition:
    if name not in found.added:
        learner = learner_named(name)
        stored = found.versions.get(name, learner.version)
        release = software() if stored.startswith("isgen") else stored.partition(",")[0]
        return Edition(name, release, settings=_spelt(learner.defaults))
    info = found.added[name].learner
    if info.origin == "external":
        return Edition(name, "results made elsewhere")
    sources = dict.fromkeys(_DIGEST.sub("", info.version).replace("sklearn", "scikit-learn").split(", "))
    release = ", ".join(each.replace("__main__", "a script or notebook") for each in sources)
    digests = ", ".join(each[0].split()[-1][:8] for each in _DIGEST.finditer(info.version))
    return Edition(name, f"{info.title} from {release}", digests, _spelt(dict(info.defaults)))


def _spelt(settings: dict[str, object] | dict[str, bool | int | float | str | None]) -> str:
    text = ", ".join(f"{key}={json.dumps(value)}" for key, value in settings.items() if value is not None)
    return text if len(text) <= _MOST_SETTINGS_LENGTH else f"{text[:_MOST_SETTINGS_LENGTH]}…"
