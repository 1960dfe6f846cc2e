"""What the launcher runs: ``python -m isgen.workers NAME``."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress

from isgen.errors import IsgenError
from isgen.settings import Settings
from isgen.startup import start_quickly


def show_signs_of_life() -> None:
    """The launcher replaces a worker whose output has gone quiet. Unlike a lease, this needs no database."""
    with suppress(OSError):
        while True:
            os.write(1, b".")
            time.sleep(0.5)


if __name__ == "__main__":
    threading.Thread(target=show_signs_of_life, daemon=True).start()
    start_quickly()
    from isgen.workers.worker import work

    logging.basicConfig(format="isgen worker %(process)d: %(message)s")
    try:
        work(Settings.from_environment(), sys.argv[1])
    except IsgenError as error:
        sys.exit(f"isgen worker: {error}")
