"""The Experiments page's callbacks. docs/experiments.md lists the keys of its address."""

from dash import Dash

from isgen.callbacks.experiments import asking, runs, sweeps
from isgen.callbacks.page import Page
from isgen.layouts.experiments.page import experiments_page
from isgen.services import Services


def register(app: Dash, services: Services) -> None:
    page = Page("Experiments", "/experiments", experiments_page)
    asking.register(app, services, page)
    runs.register(app, services, page)
    sweeps.register(app, services, page)
