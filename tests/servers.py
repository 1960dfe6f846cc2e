"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.needs import missing_program
from tests.processes import accepts_connections, free_port, started, wait_until


@contextmanager
def postgresql():
    """Yields the server's URL, without a database name."""
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if initdb is None:
        missing_program("PostgreSQL")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=isgen", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options)
        try:
            yield f"postgresql://isgen@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def redis(port, folder):
    if shutil.which("redis-server") is None:
        missing_program("redis-server")
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with started(command, cwd=folder, stdout=subprocess.DEVNULL):
        wait_until(lambda: accepts_connections(port))
        yield
