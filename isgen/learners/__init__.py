"""The classifiers: a registry of pipelines, and J48 and OneR as scikit-learn estimators.

scikit-learn is slow to import, so the names in ``__init__.pyi`` load at their first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
