import pytest
from flask import Flask

from isgen.callbacks.guard import protect
from isgen.layouts.shell import ASSETS


def client(token=None, prefix=""):
    server = Flask(__name__, template_folder=ASSETS.parent)
    protect(server, token, prefix)
    for path in ("/", "/healthz", "/data"):
        server.add_url_rule(path, path, lambda: "ok", methods=["GET", "POST"])
    return server.test_client()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8050", "Origin": "http://localhost:8050"}, 200),
        ({"Host": "[::1]:8050"}, 200),
        ({"Host": "other.invalid:8050"}, 403),
        ({"Host": "127.0.0.1.other.invalid"}, 403),
        ({"Host": "localhost:8050", "Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_only_this_machines_own_page_may_post(headers, status):
    assert client().post("/", headers=headers).status_code == status


def test_another_site_may_link_to_a_page_and_no_more():
    link = client().get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert (link.status_code, link.headers["Content-Security-Policy"]) == (200, "frame-ancestors 'none'")
    assert (
        client().get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}).status_code
        == 403
    )


def test_a_wsgi_host_without_a_token_refuses_other_machines():
    assert client().get("/", environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403


def test_the_token_opens_it_by_header_form_or_link():
    token = "sésame"
    browser = client(token)
    assert [browser.get(path).status_code for path in ("/", "/healthz", "/?token=wrong")] == [401, 200, 401]
    assert (
        client("sesame").get("/", headers={"Authorization": "Bearer sesame", "Host": "lab.invalid"}).text
        == "ok"
    )
    assert "not the token" in browser.post("/sign-in", data={"token": ""}).text
    signed_in = browser.post("/sign-in", data={"token": token})
    assert "HttpOnly" in signed_in.headers["Set-Cookie"]
    assert browser.get("/data").text == "ok"
    assert browser.post("/data", headers={"Origin": "http://other.invalid"}).status_code == 403
    assert client(token).get("/data", query_string={"token": token, "a": 1}).location == "/data?a=1"


@pytest.mark.parametrize(
    ("headers", "is_secure"),
    [
        ({}, False),
        ({"X-Forwarded-Proto": "http"}, False),
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Forwarded": "for=192.0.2.1;proto=https"}, True),
        ({"Origin": "https://localhost"}, True),
    ],
)
def test_signing_in_keeps_the_view_and_is_secure_behind_tls(headers, is_secure):
    answer = client("key", "/lab").post("/data?a=1&a=2", data={"token": "key"}, headers=headers)
    assert answer.location == "/lab/data?a=1&a=2"
    assert ("Secure" in answer.headers["Set-Cookie"]) == is_secure
