from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty

from kombu import Connection

from isgen.workers.transport import Transport


def test_racing_readers_get_every_message_whole_and_once(tmp_path):
    def channel():
        return Connection(transport=Transport, transport_options={"folder": str(tmp_path)}).channel()

    def write():
        writer = channel()
        for number in range(300):
            writer._put("q", {"number": number, "padding": "x" * 20_000})

    def read(_):
        reader, numbers = channel(), []
        while not writing.done() or reader._size("q"):
            with suppress(Empty):
                numbers.append(reader._get("q")["number"])
        return numbers

    (tmp_path / "0-cut-short.q").touch()
    with ThreadPoolExecutor(4) as pool:
        writing = pool.submit(write)
        received = [number for numbers in pool.map(read, range(3)) for number in numbers]
    assert sorted(received) == list(range(300))
