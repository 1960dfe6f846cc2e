from flask import Flask

from isgen.callbacks.figure_cache import FigureCache
from isgen.settings import Settings
from tests.processes import free_port


def test_a_figure_is_built_once_for_each_key_and_stored_as_json(tmp_path):
    cache = FigureCache(Flask(__name__), Settings(home=tmp_path))
    assert cache.get(("map", 1), lambda: {"x": 1}) == {"x": 1}
    assert cache.get(("map", 1), lambda: {"x": 2}) == {"x": 1}
    assert cache.get(("map", 2), lambda: {"x": 3}) == {"x": 3}
    assert any(path.read_bytes().endswith(b'{"x": 3}') for path in (tmp_path / "cache").iterdir())


def test_figures_are_drawn_while_redis_is_down(tmp_path):
    settings = Settings(home=tmp_path, redis_url=f"redis://127.0.0.1:{free_port()}")
    assert FigureCache(Flask(__name__), settings).get(("map",), lambda: {"x": 1}) == {"x": 1}
