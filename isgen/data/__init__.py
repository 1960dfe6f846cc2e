"""Tables: the ``Dataset`` type, and the ways in and out of it. ``__init__.pyi`` lists the names."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
