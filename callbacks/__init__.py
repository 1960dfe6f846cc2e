"""Thin callbacks and routes: check what the browser sent, call a service, return a layout."""
