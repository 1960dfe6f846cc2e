"""What the launcher runs: ``python -m isgen.workers NAME``."""

import logging
import sys

from isgen.errors import IsgenError
from isgen.settings import Settings
from isgen.workers.worker import work

if __name__ == "__main__":
    logging.basicConfig(format="isgen worker %(process)d: %(message)s")
    try:
        work(Settings.from_environment(), sys.argv[1])
    except IsgenError as error:
        sys.exit(f"isgen worker: {error}")
