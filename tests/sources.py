from tests.needs import ROOT


def source_files():
    folders = ("isgen", "callbacks", "layouts", "workers")
    return sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py"))
