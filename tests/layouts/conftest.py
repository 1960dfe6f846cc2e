import pytest
from dash import Dash


@pytest.fixture(autouse=True, scope="module")
def app():
    """Links take their prefix from the latest app."""
    return Dash(__name__)
