import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from isgen.data.corpus import load_table
from isgen.evaluation.naming import setups_named
from isgen.evaluation.sandbox import processes
from isgen.evaluation.sandbox.runner import BACKGROUND, Sandbox
from tests.evaluation.classifiers import AWKWARD
from tests.needs import ROOT
from tests.processes import is_alive, parent_of, started, wait_until

pytestmark = pytest.mark.slow

SCRIPT_WITHOUT_A_GUARD = """
import dataclasses, sys
from isgen.data.corpus import load_table
from isgen.evaluation.naming import setups_named
from isgen.evaluation.sandbox.runner import Sandbox

class Mine:
    def fit(self, X, y): return self
    def predict(self, X): return [0] * len(X)

sandbox, iris = Sandbox(), load_table("iris")
(stuck,) = setups_named([sys.argv[1]], {"fault": "spin", "diary": sys.argv[2]})
print(sandbox.run(dataclasses.replace(stuck, build=Mine), iris, seed=0).scores.accuracy, flush=True)
sandbox.run(stuck, iris, seed=0)
"""
SLOW_TO_IMPORT = """
import time
from tests.evaluation.classifiers import Awkward

end = time.process_time() + 1.5
while time.process_time() < end:
    pass
"""


@pytest.fixture(params=["forked", "spawned"])
def sandbox(request, monkeypatch):
    if request.param == "spawned":
        monkeypatch.setattr(processes, "_forks", False)
    with Sandbox() as sandbox:
        yield sandbox


def run(sandbox, fault, diary=None, **options):
    (setup,) = setups_named([AWKWARD], {"fault": fault, "diary": diary and str(diary)})
    return sandbox.run(setup, load_table("iris"), seed=0, **options)


def test_one_process_serves_many_runs_and_outlasts_an_exception_and_its_first_thread(sandbox, tmp_path):
    diary = tmp_path / "diary"
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(run, sandbox, "raise", diary).result().reason == "ValueError: no good at all"
    assert run(sandbox, "none", diary).scores.accuracy == pytest.approx(1 / 3)
    (pid,) = set(diary.read_text().split())
    assert int(pid) != os.getpid()


@pytest.mark.parametrize(
    ("fault", "status", "reason"),
    [
        ("nonsense", "failed", "one of the training classes"),
        ("greed", "failed", "ran out of memory, of which it may take 4 GB"),
        ("exit", "crashed", "status 3"),
        ("segfault", "crashed", "Segmentation fault"),
        ("sleep", "timeout", "limit of 1 s"),
        ("spin", "timeout", "limit of 1 s"),
    ],
)
def test_every_fault_has_a_status_and_a_reason(sandbox, fault, status, reason):
    outcome = run(sandbox, fault, time_limit=1 if status == "timeout" else 300)
    assert outcome.status == status
    assert reason in outcome.reason


def test_importing_a_classifier_is_not_charged_to_its_run(tmp_path, monkeypatch):
    (tmp_path / "heavy.py").write_text(SLOW_TO_IMPORT)
    monkeypatch.syspath_prepend(tmp_path)
    (setup,) = setups_named([AWKWARD])
    setup = replace(setup, build=lambda: import_module("heavy").Awkward("exit"))
    with Sandbox() as cold:
        assert cold.run(setup, load_table("iris"), seed=0, time_limit=1).status == "crashed"


def test_a_process_has_todays_folder_and_variables(sandbox, tmp_path, monkeypatch):
    processes.load_ahead()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GREETING", "hello")

    def build():
        print("What a classifier prints does not disturb its reply.", flush=True)
        raise ValueError(f"{os.environ['GREETING']} {os.environ['OMP_NUM_THREADS']} {Path.cwd().name}")

    outcome = sandbox.run(replace(setups_named([AWKWARD])[0], build=build), load_table("iris"), seed=0)
    assert outcome.reason == f"ValueError: hello 1 {tmp_path.name}"


def test_a_classifier_may_start_processes(sandbox):
    def build():
        with multiprocessing.Pool(1) as pool:
            raise ValueError(pool.apply(abs, [-7]))

    outcome = sandbox.run(replace(setups_named([AWKWARD])[0], build=build), load_table("iris"), seed=0)
    assert outcome.reason == "ValueError: 7"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")
def test_a_killed_fork_server_is_replaced(tmp_path):
    diary = tmp_path / "diary"
    with Sandbox() as first, Sandbox() as second:
        run(first, "none", diary)
        server = parent_of(int(diary.read_text().split()[0]))
        os.kill(server, signal.SIGKILL)
        wait_until(lambda: not is_alive(server))
        assert [run(each, "none", diary).scores.accuracy for each in (first, second)] == [
            pytest.approx(1 / 3)
        ] * 2


def test_a_default_timeout_for_sockets_cuts_no_run_short(sandbox):
    socket.setdefaulttimeout(1e-3)
    try:
        assert run(sandbox, "sleep", time_limit=0.3).status == "timeout"
    finally:
        socket.setdefaulttimeout(None)


def test_polling_can_stop_a_background_run(tmp_path):
    diary = tmp_path / "diary"

    def stop_once_under_way():
        if diary.exists() and diary.read_text():
            assert os.getpriority(os.PRIO_PROCESS, int(diary.read_text())) > os.nice(0)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(Sandbox(BACKGROUND), "spin", diary, poll=stop_once_under_way)
    assert not is_alive(int(diary.read_text()))


def test_a_plain_script_can_use_its_own_class_and_its_child_dies_with_it(tmp_path):
    script, diary = tmp_path / "script.py", tmp_path / "diary"
    script.write_text(SCRIPT_WITHOUT_A_GUARD)
    command = [sys.executable, script, AWKWARD, diary]
    with started(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as parent:
        assert float(parent.stdout.readline()) == pytest.approx(1 / 3)
        child = int(wait_until(lambda: diary.exists() and diary.read_text()))
        parent.kill()
        wait_until(lambda: not is_alive(child))


def test_a_commands_classifier_dies_with_it_and_no_file_of_the_folder_replaces_a_library(tmp_path):
    diary = tmp_path / "diary"
    (tmp_path / "threadpoolctl.py").write_text("raise SystemExit(9)")
    setting = ["--param", "fault=spin", "--param", f"diary={diary}"]
    command = [sys.executable, "-P", "-m", "isgen", "evaluate", "iris", "--algorithm", AWKWARD, *setting]
    with started(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}) as parent:
        child = int(wait_until(lambda: diary.exists() and diary.read_text()))
        parent.kill()
        wait_until(lambda: not is_alive(child))
