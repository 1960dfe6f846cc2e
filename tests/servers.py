"""Throwaway PostgreSQL, Redis and web servers on loopback."""

import os
import shutil
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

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
