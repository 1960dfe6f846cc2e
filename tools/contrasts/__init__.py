"""The builder of the built-in suite, ``contrasts``."""
