"""How workers are started and told to stop, in ways that hold on Windows too."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from isgen._support import processes
from isgen.cli import serve
from isgen.errors import InputError
from tests.processes import PATIENCE, children, running, started, wait_until


def test_a_worker_has_a_process_group_of_its_own_and_no_input(seeded_sqlite):
    with running("worker", settings=seeded_sqlite) as launcher:
        (worker,) = wait_until(lambda: children(launcher.pid))
        wait_until(lambda: b"isgen.workers" in Path(f"/proc/{worker}/cmdline").read_bytes())
        assert os.getpgid(worker) == worker
        assert Path(f"/proc/{worker}/fd/0").readlink() == Path(os.devnull)


def test_a_worker_ends_when_its_output_is_closed_though_its_input_stays_open(seeded_sqlite):
    command = [sys.executable, "-m", "isgen.workers", "lone"]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        assert worker.stdout.read(1) == b"."
        worker.stdout.close()
        assert worker.wait(PATIENCE) == 0


def test_windows_gets_its_own_flag_for_a_process_group(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
        keywords = runpy.run_path(processes.__file__)["OWN_PROCESS_GROUP"]
    assert keywords == {"creationflags": 0x200}


def test_the_default_number_of_workers_follows_the_cores_that_may_be_used(monkeypatch):
    def refuse(_settings, count):
        raise InputError(f"{count} workers")

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")  # joblib heeds this as it does a container's quota.
    monkeypatch.setattr(serve, "_workers_until_stopped", refuse)
    with pytest.raises(InputError, match="2 workers"):
        serve.serve(port=0)
