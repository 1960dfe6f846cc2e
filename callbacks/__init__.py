"""Thin callbacks and routes: read the address or a form, call a service, return a layout."""
