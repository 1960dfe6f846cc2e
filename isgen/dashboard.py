"""The one place that wires the dashboard together."""

from dash import Dash, _dash_renderer

from isgen.callbacks import map_page as map_callbacks
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.routes import page_routes, public_routes
from isgen.layouts.map_page import map_page
from isgen.layouts.shell import ASSETS, DOCUMENT, shell
from isgen.services import open_services
from isgen.settings import Settings
from isgen.workers.app import waker


def create_app(settings: Settings) -> Dash:
    """The dashboard, without workers. Its ``server`` is the WSGI application."""
    # Mantine needs React 19, and this is Dash's documented way to choose it.
    _dash_renderer._set_react_version("19.2.4")  # type: ignore[no-untyped-call]
    services = open_services(settings, wake=waker(settings))
    app = Dash(
        __name__,
        title="isgen",
        update_title=None,
        index_string=DOCUMENT,
        assets_folder=str(ASSETS),
        shared_storage=None,
        enable_mcp=False,
        add_log_handler=False,
    )
    app.layout = shell(map_page())
    app.server.register_blueprint(public_routes(services))
    app.server.register_blueprint(page_routes(services))
    map_callbacks.register(app, services, FigureCache(app.server, settings))
    return app
