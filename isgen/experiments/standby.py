"""A worker's process for classifiers, and another to take its place."""

from isgen.experiments.sandbox import BACKGROUND, Sandbox

_SLOWEST_TO_LOAD = ("RandF", "J48")


class Standby:
    """Stopping a run kills its process, and on a busy machine a new one takes many seconds to load."""

    def __init__(self) -> None:
        self._current, self._spare = Sandbox(BACKGROUND), Sandbox(BACKGROUND)
        self._is_started = False

    def start(self) -> None:
        """Until this is called, a process starts only when a run needs it."""
        self._is_started = True
        self._current.start(_SLOWEST_TO_LOAD)

    def sandbox(self) -> Sandbox:
        if not self._current.is_running and self._spare.is_running:
            self._current, self._spare = self._spare, self._current
        return self._current

    def start_spare(self) -> None:
        """For a job that a click may stop at any moment."""
        self.sandbox()  # A spare that is needed now must first take its place.
        if self._is_started:
            self._spare.start(_SLOWEST_TO_LOAD)

    def close(self) -> None:
        self._current.close()
        self._spare.close()
