"""The broker and the cache, against a real Redis that speaks TLS."""

import pytest
from flask import Flask

from isgen.callbacks.figure_cache import FigureCache
from isgen.errors import InputError
from isgen.settings import Settings
from isgen.workers.app import waker
from tests import servers
from tests.processes import free_port

HERE, ELSEWHERE = "IP:127.0.0.1", "DNS:other.example"


@pytest.mark.parametrize(
    ("name", "query", "refusal"),
    [
        (HERE, "", "certificate verify failed"),
        (HERE, "?ssl_ca_certs={}", None),
        (HERE, "?ssl_ca_certs={}&ssl_cert_reqs=CERT_REQUIRED", None),
        (ELSEWHERE, "?ssl_ca_certs={}", "mismatch"),
        (ELSEWHERE, "?ssl_cert_reqs=none", None),
    ],
)
def test_the_certificate_and_its_name_are_verified(name, query, refusal, tmp_path, caplog):
    certificate, port = servers.certificate_for(name, tmp_path), free_port()
    settings = Settings(
        tmp_path, redis_url=f"rediss://127.0.0.1:{port}/0{query.format(certificate.authority)}"
    )
    with servers.redis(port, tmp_path, certificate):
        waker(settings)()
        cache = FigureCache(Flask(__name__), settings)
        figures = [cache.get(("map",), lambda number=number: number) for number in (1, 2)]
    warnings = [record.getMessage() for record in caplog.records if record.name.startswith("isgen")]
    if refusal:
        assert (figures, [refusal in warning for warning in warnings]) == ([1, 2], [True] * 3)
    else:
        assert (figures, warnings) == ([1, 1], [])


def test_a_misspelt_option_does_not_switch_verification_off(tmp_path):
    with pytest.raises(InputError, match="ssl_cert_reqs"):
        Settings(tmp_path, redis_url="rediss://127.0.0.1/0?ssl_cert_reqs=require")
