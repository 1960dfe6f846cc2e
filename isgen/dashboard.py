"""The one place that wires the dashboard together."""

from typing import Any

import dash
from dash import Dash, _dash_renderer
from flask import Flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from isgen.callbacks import (
    actions,
    address,
    algorithms,
    data,
    experiments,
    health,
    http,
    live,
    spaces,
    suites,
)
from isgen.callbacks import map as map_page
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.guard import protect
from isgen.callbacks.page import OPEN_PAGE
from isgen.layouts.shell import ASSETS, EARLY_SCRIPT, document, not_found
from isgen.services import open_services
from isgen.services.datasets.uploads import Staging
from isgen.settings import Settings
from isgen.workers.app import waker


def create_app(settings: Settings) -> Dash:
    """The dashboard, without workers. Its ``server`` is the WSGI application."""
    # Mantine needs React 19, and this is Dash's documented way to choose it.
    _dash_renderer._set_react_version("19.2.4")  # type: ignore[no-untyped-call]
    services = open_services(settings, wake=waker(settings))
    server = _server(settings)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="isgen",
        update_title=None,
        assets_folder=str(ASSETS),
        assets_ignore=EARLY_SCRIPT,
        requests_pathname_prefix=f"{settings.url_prefix}/",
        routes_pathname_prefix="/",
        use_pages=True,
        pages_folder="",
        routing_callback_inputs={"open_page": OPEN_PAGE},
        suppress_callback_exceptions=True,
        on_error=live.show_error,
        hooks={"callback_resolved": "window.isgen.callbackResolved"},
        shared_storage=None,
        enable_mcp=False,
        add_log_handler=False,
    )
    staging, cache = Staging(settings.folder("uploads")), FigureCache(server, settings)
    health.register(server, services.database)
    server.register_blueprint(http.routes(services, staging))
    address.register(app)
    actions.register(app)
    live.register(app, services)

    # The pages, in the header's order.
    map_page.register(app, services, cache)
    algorithms.register(app, services)
    experiments.register(app, services)
    data.register(app, services, staging, cache)
    suites.register(app, services)
    spaces.register(app, services, staging)
    dash.register_page("not_found_404", "/not-found", title="Not found · isgen", layout=not_found)  # type: ignore[no-untyped-call]

    app.index_string, app.layout = document(), live.live_shell(services)
    return app


def _server(settings: Settings) -> Flask:
    server = Flask(__name__, template_folder=ASSETS.parent)
    # The guard is registered first, so that it runs before Dash's own handlers.
    protect(server, settings.token, settings.url_prefix)
    if settings.url_prefix:  # Some proxies pass the prefix on, and others strip it.
        mounts: dict[str, Any] = {settings.url_prefix: server.wsgi_app}
        server.wsgi_app = DispatcherMiddleware(server.wsgi_app, mounts)  # type: ignore[method-assign]
    return server
