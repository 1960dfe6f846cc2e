"""Starting and ending the processes that are isgen's own."""

import atexit
import gc
import os
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any


@cache
def start_quickly() -> None:
    # The libraries make a million lasting objects, which Python would search often, and again on leaving.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    # pydantic would read every installed package's entry points.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


OWN_PROCESS_GROUP: Mapping[str, Any]
"""Keywords for ``subprocess.Popen``. Windows ignores ``process_group``, and has a flag for it instead.

A session of its own would not do: Linux shares the cores equally among sessions, whatever their niceness.
"""
if sys.platform == "win32":
    OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_PROCESS_GROUP = {"process_group": 0}
