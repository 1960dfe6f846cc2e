"""New datasets, on the live plot over a map that is too large to be drawn again for each."""

from urllib.parse import urlencode

from dash import Dash, Input, Output, set_props

from isgen.callbacks.address import Query, in_browser, stored_id
from isgen.callbacks.choices import content_in, theme_named
from isgen.callbacks.live import follows
from isgen.plots import Figure, Theme
from isgen.plots.style import Trace
from isgen.services import Services


def await_arrivals(figure: Figure, space: str, colour_key: str, theme: Theme) -> None:
    """For the callback that draws the map. Were this its output, arrivals would have to wait for it."""
    ids = (each for trace in figure["data"] for each in trace.get("customdata", ()))
    newest = max((each for each in ids if isinstance(each, int)), default=0)
    drawn = {"space": space, "colour": colour_key, "theme": theme.name, "newest": newest}
    set_props("map-drawn", {"data": urlencode(drawn)})


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Output("arrivals", "data"), Input("map-drawn", "data"), follows("arrivals"), prevent_initial_call=True
    )
    def draw_arrivals(text: object, _version: object) -> dict[str, list[Trace]]:
        drawn = Query(text)
        if (newest := drawn.get("newest")) is None:
            return {}
        content, theme = content_in(services, drawn), theme_named(drawn.get("theme"))
        return {content.space.name: content.traces_after(stored_id(newest), drawn.get("colour") or "", theme)}

    # The first relayout is Plotly's own, and says that there is a map to follow.
    changes = [Input(store, "data") for store in ("map-held", "arrivals", "searches-marks")]
    in_browser(app, "updateLivePlot", *changes, Input("instance-map", "relayoutData"))
