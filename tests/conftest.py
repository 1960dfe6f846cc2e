import pytest


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch):
    """No test may touch the user's own database or broker."""
    monkeypatch.setenv("ISGEN_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ISGEN_DATABASE_URL", raising=False)
    monkeypatch.delenv("ISGEN_REDIS_URL", raising=False)
