"""Keeping Ctrl-C from a child process, so that its parent decides how it ends."""

import subprocess
import sys
from collections.abc import Mapping
from typing import Any

OWN_PROCESS_GROUP: Mapping[str, Any]
"""Keywords for ``subprocess.Popen``. Windows ignores ``process_group``, and has a flag for it instead.

A session of its own would not do: Linux shares the cores equally among sessions, whatever their niceness.
"""
if sys.platform == "win32":
    OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_PROCESS_GROUP = {"process_group": 0}
