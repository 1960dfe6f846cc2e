"""Who may use the dashboard: this machine's browser, or whoever has the token. Never another web page."""

import hashlib
import hmac
import ipaddress
import re
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from isgen.errors import IsgenError

COOKIE = "isgen_access"
COOKIE_SECONDS = 30 * 24 * 3600
MOST_BODY_BYTES = 8 * 2**20
"""The routes that take files set their own limits."""
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_LOCAL_ONLY = (
    "isgen answers only on this machine, as localhost or 127.0.0.1. To allow others, set ISGEN_TOKEN."
)


def protect(server: Flask, token: str | None, prefix: str = "") -> None:
    """``prefix`` is the path that the browser sees before the routes' own."""
    server.config["MAX_CONTENT_LENGTH"] = MOST_BODY_BYTES

    @server.before_request
    def admit() -> AnyResponse | None:
        # Another site can point its own name at 127.0.0.1, but cannot make the browser send ours.
        if token is None and not (_is_local(_host_name()) and _is_local(request.remote_addr or "")):
            return _plain(_LOCAL_ONLY, 403)
        if _from_another_site():
            return _plain("isgen does not answer requests that another site makes.", 403)
        return None if token is None or request.path == "/healthz" else _challenge(token, prefix)

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @server.errorhandler(IsgenError)
    def unavailable(error: IsgenError) -> Response:
        return _plain(str(error), 503)


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
    except ValueError:
        return ""


def _is_local(name: str) -> bool:
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _from_another_site() -> bool:
    """A link from elsewhere may open a page, and do nothing else."""
    headers = request.headers
    if (
        "Origin" in headers
        and headers["Origin"].partition("://")[2].lower() != headers.get("Host", "").lower()
    ):
        return True
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link


def _challenge(token: str, prefix: str) -> AnyResponse | None:
    """The cookie holds a value derived from the token, so the token itself is not kept in the browser."""
    proof = hmac.new(_bytes(token), b"isgen access", hashlib.sha256).hexdigest()
    # The form posts to the address that was asked for, so that a shared link still gives its view.
    is_form = request.mimetype == "application/x-www-form-urlencoded"
    offered = (request.form if is_form else request.args).get("token")
    if offered is not None and _same(offered, token):
        query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        path = "/" if request.path == "/sign-in" else "/" + request.path.lstrip("/\\")
        response = redirect(f"{prefix}{quote(path)}?{query}".rstrip("?"), 303)
        response.set_cookie(
            COOKIE, proof, COOKIE_SECONDS, path=prefix or "/", httponly=True, samesite="Lax", secure=_is_tls()
        )
        return response
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if _same(request.cookies.get(COOKIE, ""), proof) or _same(bearer, token):
        return None
    page = render_template("sign_in.html", refused=offered is not None)
    return Response(page, 401, {"WWW-Authenticate": "Bearer"})


def _is_tls() -> bool:
    """A proxy's word needs no trust here, since a lie only makes the liar's own cookie stricter."""
    said = (request.headers.get(name, "").lower() for name in ("X-Forwarded-Proto", "Forwarded", "Origin"))
    return request.is_secure or any(re.search(r'(^|proto="?)https', each) for each in said)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(secret))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _plain(message: str, status: int) -> Response:
    return Response(f"{message}\n", status, mimetype="text/plain")
