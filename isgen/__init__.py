"""Map classification datasets in an instance space, and generate new ones anywhere on it.

The names are listed in ``__init__.pyi``, and each is imported at its first use.
"""

from importlib.metadata import version

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = version("isgen")
