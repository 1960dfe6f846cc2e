"""What the launcher runs: ``python -m isgen.workers NAME``."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress

from isgen._support.processes import start_quickly
from isgen.errors import IsgenError
from isgen.settings import Settings
from isgen.workers import COMPILING

SIGN_SECONDS = 0.1


def show_signs_of_life(stop: threading.Event) -> None:
    """Write to the launcher until its end of the pipe closes, and then set ``stop``.

    The launcher replaces a worker whose output has gone quiet. Unlike a lease, this needs no database.
    Waiting for the end of standard input would not do: on Windows such a read blocks the loading of SciPy
    (https://github.com/numpy/numpy/issues/24290).
    """
    with suppress(OSError):
        while True:
            os.write(1, b".")
            time.sleep(SIGN_SECONDS)
    stop.set()


def tell_of_compiling() -> None:
    with suppress(OSError):
        os.write(1, COMPILING)


if __name__ == "__main__":
    stop = threading.Event()
    threading.Thread(target=show_signs_of_life, args=(stop,), daemon=True).start()
    start_quickly()
    from isgen._support.compiling import announce_through
    from isgen.workers.worker import work

    announce_through(tell_of_compiling)
    logging.basicConfig(format="isgen worker %(process)d: %(message)s")
    try:
        work(Settings.from_environment(), sys.argv[1], stop)
    except IsgenError as error:
        sys.exit(f"isgen worker: {error}")
