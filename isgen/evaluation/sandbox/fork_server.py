"""The process that loads the classifiers' libraries once, and of which theirs are forks. For Linux."""

import gc
import os
import pickle
import select
import signal
import socket
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module

from isgen import learners
from isgen.evaluation.sandbox import child
from isgen.evaluation.sandbox.processes import STARTED
from isgen.evaluation.setups import CatalogueBuild

_LONGEST_ORDER, _DESCRIPTORS = 4096, 4


def serve(niceness: int) -> None:
    """Follow the orders of ``ForkServer.send``, until the process that gives them has ended."""
    os.nice(niceness)
    warnings.simplefilter("ignore")
    orders = socket.socket(fileno=0)
    threading.Thread(target=_exit_with_owner, args=(orders,), daemon=True).start()
    for module in ("isgen.evaluation.validation", "sklearn.pipeline"):
        import_module(module)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that no supervisor stays as a zombie.
    while (order := socket.recv_fds(orders, _LONGEST_ORDER, _DESCRIPTORS))[0]:
        names, descriptors, *_ = order
        for name in pickle.loads(names):
            _load(name)
        if descriptors:
            gc.freeze()  # A collection in the fork would copy every page that it looks at.
            _fork(partial(_keep, *descriptors))
        for descriptor in descriptors:
            os.close(descriptor)


def _exit_with_owner(orders: socket.socket) -> None:
    """Even in the middle of loading. This thread holds no lock that a fork could inherit."""
    hang_up = select.poll()
    hang_up.register(orders, select.POLLHUP)
    hang_up.poll()
    os._exit(0)


@cache
def _load(learner: str) -> None:
    with suppress(Exception):  # Its run will say what is wrong.
        CatalogueBuild(learners.learner_named(learner), {}, 0).stages()
        if learner == "J48":
            learners.warm_up()


def _keep(line: int, control_descriptor: int, folder: int, errors: int) -> None:
    """Stand in for the owner, who is not the parent of the classifier's process and cannot wait for it."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    control, supervisor = socket.socket(fileno=control_descriptor), os.getpid()
    os.environ.clear()
    os.environ.update(pickle.load(control.makefile("rb")))
    os.fchdir(folder)
    for descriptor, standard in ((line, 0), (line, 1), (errors, 2)):
        os.dup2(descriptor, standard)
    control.sendall(STARTED)
    kept = _fork(partial(child.serve, supervisor, niceness=0))
    os.setpgid(kept, kept)

    def kill() -> None:
        with suppress(ProcessLookupError):
            os.killpg(kept, signal.SIGKILL)

    def kill_when_cut() -> None:
        with suppress(ConnectionError):
            control.recv(1)
        kill()

    threading.Thread(target=kill_when_cut, daemon=True).start()
    _, status = os.waitpid(kept, 0)
    kill()
    control.sendall(b"%d" % os.waitstatus_to_exitcode(status))
    control.shutdown(socket.SHUT_WR)  # A daemon that the classifier started may still hold it open.


def _fork(work: Callable[[], None]) -> int:
    if pid := os.fork():
        return pid
    try:
        with suppress(ConnectionError, EOFError):  # The owner has gone.
            work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
