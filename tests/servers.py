"""Throwaway PostgreSQL, Redis and web servers on loopback."""

import os
import shutil
import signal
import ssl
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

from tests.needs import missing_program
from tests.processes import accepts_connections, children, free_port, started, wait_until


class Cluster:
    """A PostgreSQL server that a test may stop or freeze. Its ``url`` has no database name."""

    def __init__(self, folder):
        initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
        if initdb is None:
            missing_program("PostgreSQL")
        self._programs, self._folder, self._port = Path(initdb).parent, folder, free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self.url = f"postgresql://isgen@127.0.0.1:{self._port}"
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--username=isgen", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "--options", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", f"--mode={mode}")

    @contextmanager
    def stopped(self, mode="fast"):
        self.stop(mode)
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """All its processes stand still, while the kernel goes on accepting connections for them."""
        postmaster = int(Path(self._folder, "data/postmaster.pid").read_text().split()[0])
        with paused(postmaster), paused(*children(postmaster)):
            yield

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def paused(*pids):
    def send(number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)


@contextmanager
def postgresql_cluster():
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(folder)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop("immediate")


@contextmanager
def postgresql():
    """Yields the server's URL, without a database name."""
    with postgresql_cluster() as cluster:
        yield cluster.url


@contextmanager
def redis(port, folder, certificate=None):
    if shutil.which("redis-server") is None:
        missing_program("redis-server")
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    if certificate:
        command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
        command += ["--tls-cert-file", certificate.file, "--tls-key-file", certificate.key]
    with started(command, cwd=folder, stdout=subprocess.DEVNULL):
        wait_until(lambda: accepts_connections(port))
        yield


def certificate_for(name, folder):
    """One for a name such as ``IP:127.0.0.1``, signed by a new authority."""
    if shutil.which("openssl") is None:
        missing_program("openssl")
    made = SimpleNamespace(**{part: str(folder / f"{part}.pem") for part in ("authority", "file", "key")})

    def issue(*options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        subprocess.run(
            ["openssl", "req", "-x509", *key, *options], cwd=folder, check=True, capture_output=True
        )

    issue(
        "-subj", "/CN=tests", "-out", made.authority, "-keyout", "own.pem", "-addext", "keyUsage=keyCertSign"
    )
    issue(
        *("-subj", "/CN=server", "-out", made.file, "-keyout", made.key),
        *("-CA", made.authority, "-CAkey", "own.pem"),
        *("-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE"),
    )
    return made


@contextmanager
def web(answer, certificate=None):
    """Yields the URL of a server whose ``answer(path)`` gives a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self.path)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate.file, certificate.key)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
