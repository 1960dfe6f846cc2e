"""The map page's callbacks. docs/map.md lists the keys of its address."""

from dash import Dash

from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.map import arrivals, dataset, drawing, form, generating, jobs
from isgen.callbacks.page import Page
from isgen.layouts.map.page import map_page
from isgen.services import Services


def register(app: Dash, services: Services, cache: FigureCache) -> None:
    page = Page("Map", "/", map_page)
    drawing.register(app, services, page, cache)
    arrivals.register(app, services)
    dataset.register(app, services, page, cache)
    form.register(app, services, page)
    generating.register(app, services)
    jobs.register(app, services)
