"""The one place that wires the dashboard together."""

from dash import Dash, _dash_renderer
from flask import Flask

from isgen.callbacks import algorithms_page as algorithms_callbacks
from isgen.callbacks import choices, sweeps
from isgen.callbacks import data_page as data_callbacks
from isgen.callbacks import experiments_page as experiments_callbacks
from isgen.callbacks import map_page as map_callbacks
from isgen.callbacks import spaces_page as spaces_callbacks
from isgen.callbacks.browser import register_navigation
from isgen.callbacks.downloads import public_routes
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.guard import protect
from isgen.callbacks.routes import page_routes
from isgen.layouts.algorithms_page import algorithms_page
from isgen.layouts.data_page import data_page
from isgen.layouts.experiments.page import experiments_page
from isgen.layouts.map_page import map_page
from isgen.layouts.shell import ASSETS, DOCUMENT, Page, shell
from isgen.layouts.spaces_page import spaces_page
from isgen.services import open_services
from isgen.settings import Settings
from isgen.workers.app import waker


def create_app(settings: Settings) -> Dash:
    """The dashboard, without workers. Its ``server`` is the WSGI application."""
    # Mantine needs React 19, and this is Dash's documented way to choose it.
    _dash_renderer._set_react_version("19.2.4")  # type: ignore[no-untyped-call]
    services = open_services(settings, wake=waker(settings))
    server = Flask(__name__)
    protect(server, settings.token)  # First, so that it comes before Dash's own handlers.
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="isgen",
        update_title=None,
        index_string=DOCUMENT,
        assets_folder=str(ASSETS),
        shared_storage=None,
        enable_mcp=False,
        add_log_handler=False,
    )
    app.layout = shell(
        [
            Page("map", "Map", "/", map_page()),
            Page("algorithms", "Algorithms", "/algorithms", algorithms_page()),
            Page("experiments", "Experiments", "/experiments", experiments_page()),
            Page("data", "Your data", "/data", data_page()),
            Page("spaces", "Spaces", "/spaces", spaces_page()),
        ]
    )
    app.server.register_blueprint(public_routes(services))
    app.server.register_blueprint(page_routes(services))
    map_callbacks.register(app, services, FigureCache(app.server, settings))
    for part in (
        algorithms_callbacks,
        experiments_callbacks,
        sweeps,
        data_callbacks,
        spaces_callbacks,
        choices,
    ):
        part.register(app, services)
    register_navigation(app)
    return app
