"""What is run: a learner, its settings and its seed. Reading these needs no scikit-learn."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Build = Callable[[], Any]
"""Makes a new estimator that has not been fitted."""


@dataclass(frozen=True, kw_only=True)
class LearnerInfo:
    """The name and version identify it."""

    name: str
    version: str
    title: str
    origin: Literal["built-in", "user"]
    family: str | None = None
    url: str | None = None
    randomised: bool
    defaults: Mapping[str, object]
    suggested: Mapping[str, Sequence[object]]
    map_position: int | None = None
    """Its place among the algorithms that the map shows, if it is one."""


@dataclass(frozen=True, kw_only=True)
class Instantiation:
    learner: LearnerInfo
    settings: Mapping[str, object]
    """A value for every parameter, whether it is the default or not."""
    seed: int
    """Zero unless the learner is randomised."""

    @property
    def is_default(self) -> bool:
        return self.settings_text == _canonical(self.learner.defaults)

    @property
    def settings_text(self) -> str:
        return _canonical(self.settings)


@dataclass(frozen=True, kw_only=True)
class Setup(Instantiation):
    build: Build


def _canonical(settings: Mapping[str, object]) -> str:
    return json.dumps(dict(settings), sort_keys=True)
