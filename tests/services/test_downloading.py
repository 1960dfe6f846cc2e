import hashlib

import certifi
import pytest

from isgen.errors import IsgenError
from isgen.services.spaces import published
from tests import servers

TABLE = b"Instances,feature_a\n"


@pytest.fixture(autouse=True)
def stand_in_table(monkeypatch):
    monkeypatch.setattr(published, "SHA256", hashlib.sha256(TABLE).hexdigest())


def download(monkeypatch, answer=lambda path: (200, {}, TABLE), certificate=None):
    with servers.web(answer, certificate) as url:
        monkeypatch.setenv(published.URL_VARIABLE, f"{url}/table.csv")
        return published.download()


def test_a_server_is_trusted_through_certifi_or_the_users_own_authority(tmp_path, monkeypatch):
    certificate = servers.certificate_for("IP:127.0.0.1", tmp_path)
    with pytest.raises(IsgenError, match="certificate verify failed"):
        download(monkeypatch, certificate=certificate)
    with monkeypatch.context() as patch:
        patch.setattr(certifi, "where", lambda: certificate.authority)
        assert download(monkeypatch, certificate=certificate) == TABLE
    monkeypatch.setenv("SSL_CERT_FILE", certificate.authority)
    assert download(monkeypatch, certificate=certificate) == TABLE


def test_another_hosts_certificate_is_refused(tmp_path, monkeypatch):
    certificate = servers.certificate_for("DNS:other.example", tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", certificate.authority)
    with pytest.raises(IsgenError, match="mismatch"):
        download(monkeypatch, certificate=certificate)


def test_a_redirect_is_followed(monkeypatch):
    answers = {"/table.csv": (301, {"Location": "/moved.csv"}, b""), "/moved.csv": (200, {}, TABLE)}
    assert download(monkeypatch, answers.get) == TABLE


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b"404: Not Found"), "404"),
        ((429, {"Retry-After": "Wed, 21 Oct 2026 07:28:00 GMT"}, b""), "429"),
        ((200, {"Content-Length": 999}, TABLE), "broke off"),
        ((200, {"Content-Length": 10**10}, b""), "too large"),
        ((200, {}, b"<html>Sign in to this network</html>"), "SHA-256"),
    ],
)
def test_a_failed_download_names_its_cause_and_the_way_round(answer, cause, monkeypatch):
    with pytest.raises(IsgenError, match=f"{cause}.*--published FILE"):
        download(monkeypatch, lambda path: answer)
