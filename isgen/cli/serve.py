"""``isgen serve`` and ``isgen worker``."""

import errno
import ipaddress
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from isgen._support.console import say
from isgen._support.processes import OWN_PROCESS_GROUP
from isgen._support.text import counted
from isgen.cli import sources
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.settings import Settings

MAX_WORKERS = 256
_SERVER_OPTIONS = {
    "threads": 8,
    "connection_limit": 500,
    "asyncore_use_poll": True,
    "max_request_body_size": 2**28,
    "clear_untrusted_proxy_headers": False,  # The guard reads from them whether a proxy speaks TLS.
}
"""A browser opens up to six connections, so waitress's usual hundred would not do for a lab."""


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs ISGEN_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="P", min=0, max=65535, help="0 picks a free port.")] = 8050,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=MAX_WORKERS, help="Worker processes: 2 to 4 by default."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    url_prefix: Annotated[
        str | None,
        typer.Option(
            metavar="/PATH", help="Serve under this path, as behind a proxy. Also ISGEN_URL_PREFIX."
        ),
    ] = None,
) -> None:
    """Start the dashboard and its workers."""
    from joblib import cpu_count

    from isgen.settings import Settings

    settings = Settings.from_environment()
    settings = settings if url_prefix is None else replace(settings, url_prefix=url_prefix)
    count = max(2, min(4, cpu_count() // 2)) if workers is None else workers
    with _listen(host, port, settings) as listener, _workers_until_stopped(settings, count):
        import webbrowser

        from waitress import create_server

        from isgen.dashboard import create_app

        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that waits.
        server = create_server(create_app(settings).server, sockets=[listener], **_SERVER_OPTIONS)
        url = _announce(listener, count, settings.url_prefix)
        if not no_browser:
            url += f"?{urlencode({'token': settings.token})}" if settings.token else ""
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with _sweeps_loading(settings):
            server.run()


def worker(
    workers: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_WORKERS, help="Worker processes.")] = 1,
) -> None:
    """Run jobs, without a dashboard."""
    from isgen.settings import Settings

    settings = Settings.from_environment()
    with _workers_until_stopped(settings, workers):
        sources.services().close()  # This queues the work that an upgrade calls for.
        say(f"Running {counted(workers, 'worker')}. Press Ctrl-C to stop.")
        with _sweeps_loading(settings):
            while True:
                time.sleep(3600)


@contextmanager
def _sweeps_loading(settings: "Settings") -> Iterator[None]:
    """In a process of its own, which leaves the page its speed. The next start carries on after it."""
    from isgen.services.experiments.shipped_loading import lacks_sweeps
    from isgen.store import Database

    with ExitStack() as stack:
        if lacks_sweeps(stack.enter_context(closing(Database(settings)))):
            command = [sys.executable, "-P", "-m", "isgen", "corpus", "load"]
            loading = subprocess.Popen(
                command, env=os.environ | settings.to_environment(), **OWN_PROCESS_GROUP
            )
            stack.callback(stack.enter_context(loading).kill)
        yield


@contextmanager
def _workers_until_stopped(settings: "Settings", count: int) -> Iterator[None]:
    """Ctrl-C and SIGTERM both end the block in good order."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        from isgen.workers.launcher import Launcher

        with Launcher(settings, count):
            yield


def _listen(host: str, port: int, settings: "Settings") -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = str(socket.getaddrinfo(host or None, port, family, flags=socket.AI_PASSIVE)[0][4][0])
        if not (settings.token or ipaddress.ip_address(address).is_loopback):
            raise InputError(
                f"Others could reach {host!r}, so it needs a token. Set ISGEN_TOKEN to a long random secret."
            )
        return socket.create_server((address, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is already in use. Choose another with --port.") from None
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(f"Cannot listen on {host!r}, port {port}: {cause}.") from None
    except (TypeError, UnicodeError):
        raise InputError(f"{host!r} is not a host name or an address.") from None


def _announce(listener: socket.socket, workers: int, prefix: str) -> str:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    shown = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    url = f"http://{shown}:{port}{prefix}/"
    say(f"isgen is at {url} with {counted(workers, 'worker')}. Press Ctrl-C to stop.")
    return url
