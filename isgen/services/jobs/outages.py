"""Carrying on with long work when the database restarts, or is out of reach for a while."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from isgen.store import OutageError

PATIENCE_SECONDS = 300.0
RETRY_SECONDS = 0.5

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class LongOutageError(OutageError):
    """The database has been waited for in vain, so a caller further up does not wait again."""


def outlast_outage(action: Callable[[], Result], poll: Callable[[], None] = lambda: None) -> Result:
    """Repeat an action until the database answers, for ``PATIENCE_SECONDS`` at most.

    The action must be safe to repeat, since a commit that was cut off may have taken effect. ``poll`` is
    called between the tries, and may raise to stop.
    """
    deadline = None
    while True:
        try:
            return action()
        except LongOutageError:
            raise
        except OutageError as error:
            if deadline is None:
                deadline = time.monotonic() + PATIENCE_SECONDS
                logger.warning("%s Waiting up to %g minutes for it.", error, PATIENCE_SECONDS / 60)
            if time.monotonic() >= deadline:
                raise LongOutageError(str(error)) from error
        poll()
        time.sleep(RETRY_SECONDS)
