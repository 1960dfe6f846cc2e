import signal
import socket
import subprocess
from http.client import HTTPConnection

import pytest

from isgen.settings import Settings
from tests.processes import children, is_alive, running, wait_until

pytestmark = pytest.mark.slow


def test_a_taken_port_is_one_line(isgen):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = isgen(f"serve --port {port} --no-browser", status=2).err
    assert message == f"isgen: Port {port} is already in use. Choose another with --port.\n"


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_any_other_address_needs_a_token(isgen, host):
    assert "ISGEN_TOKEN" in isgen(f"serve --host {host} --no-browser", status=2).err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.long
def test_serve_runs_a_waiting_job_and_leaves_no_process_behind(isgen, stop):
    isgen("jobs submit --target 0 0 --max-evals 40")
    flags = ("--port", "0", "--workers", "1", "--no-browser")
    settings = Settings.from_environment()
    with running("serve", *flags, settings=settings, stderr=subprocess.PIPE, text=True) as server:
        address = server.stderr.readline().split("/")[2]
        assert address.startswith("127.0.0.1:")
        client = HTTPConnection(address)
        client.request("GET", "/healthz")
        assert client.getresponse().status == 200
        client.close()
        wait_until(lambda: isgen("jobs list --json").json[0]["state"] == "done")

        (worker,) = children(server.pid)
        server.send_signal(stop)
        assert server.wait(30) == 0
        assert not is_alive(worker)
        assert server.stderr.read() == ""
