"""The built-in suite in which each family of algorithms has its day. See docs/suites.md."""
