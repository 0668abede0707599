"""Who may ask: whoever shows the token, and a browser that has shown it before."""

import hmac
import os
import re
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_plus

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctxdb.errors import UsageError
from ctxdb.web.rendering import templates

PUBLIC = ("/static/explorer.css", "/static/icon.svg")  # what the page that asks for the token loads


def choose_token() -> str:
    """CTXDB_TOKEN, else a new one."""
    token = os.environ.get("CTXDB_TOKEN", "").strip() or secrets.token_hex(24)
    if not re.fullmatch("[!-~]+", token):
        raise UsageError(
            "CTXDB_TOKEN has a space or a character outside ASCII, which an HTTP header cannot carry. "
            "Choose another, or unset it to get a random one."
        )
    return token


def user_at(client: tuple[str, int], server: tuple[str, int]) -> int | None:
    """The id of the user who opened this loopback connection. Only Linux tells."""
    ends = [
        f"{int.from_bytes(socket.inet_aton(host), sys.byteorder):08X}:{port:04X}"
        for host, port in (client, server)
    ]
    with suppress(OSError), Path("/proc/net/tcp").open(encoding="ascii") as table:
        for row in map(str.split, table):
            if row[1:3] == ends and row[9] != "0":  # a closed socket has no inode, and is listed as root's
                return int(row[7])
    return None


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _take_token(scope: Scope) -> str:
    """Out of the query, so that no view sees it and no link repeats it."""
    token, kept = "", []
    for pair in scope["query_string"].split(b"&"):
        if pair.startswith(b"token="):
            token = unquote_plus(pair.removeprefix(b"token=").decode("latin-1")).strip()
        else:
            kept.append(pair)
    scope["query_string"] = b"&".join(kept)
    return token


def _opens_page(request: Request) -> bool:
    return request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"


def _refusal(request: Request, *, mistaken: bool) -> Response:
    headers = {"WWW-Authenticate": "Bearer"}
    if "text/html" in request.headers.get("Accept", ""):
        page = templates.get_template("token.html").render(given=request.query_params, mistaken=mistaken)
        return HTMLResponse(page, 401, headers)
    message = (
        f"The token is {'wrong' if mistaken else 'missing'}. Send `Authorization: Bearer TOKEN`, with the "
        "one that `ctxdb serve` printed; set CTXDB_TOKEN before it starts to choose your own."
    )
    return JSONResponse({"error": message}, 401, headers)


class RequireToken:
    """Takes `Authorization: Bearer TOKEN`, `?token=TOKEN`, or the cookie that the latter sets.

    A browser sends a host's cookies to all of its ports, so to other users' servers too. The cookie therefore
    tells nothing of the token, ends with this run, and holds only for the user to whom it was given.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token, self._key = app, token, secrets.token_bytes()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        in_query, request = _take_token(scope), Request(scope)
        scheme, _, in_header = request.headers.get("Authorization", "").partition(" ")
        if _same(in_query, self._token):
            # A browser is sent on at once, which takes the token out of its address bar and bookmarks.
            answer = RedirectResponse(request.url, 303) if _opens_page(request) else self._app
            await answer(scope, receive, self._setting_cookie(request, send))
        elif (
            (scheme.lower() == "bearer" and _same(in_header.strip(), self._token))
            or scope["path"] in PUBLIC
            or self._has_cookie(request)
        ):
            await self._app(scope, receive, send)
        else:
            await _refusal(request, mistaken=bool(in_query or in_header))(scope, receive, send)

    def _cookie(self, request: Request) -> tuple[str, str]:
        """Named after the port that the browser sees, which a tunnel may have changed."""
        user = user_at(request.scope["client"], request.scope["server"])
        return f"ctxdb-{request.url.port}", hmac.new(self._key, str(user).encode(), "sha256").hexdigest()

    def _has_cookie(self, request: Request) -> bool:
        # To SameSite, a page on another port is the same site. Such a page may link here, and no more.
        own = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        name, value = self._cookie(request)
        return (own or _opens_page(request)) and _same(request.cookies.get(name, ""), value)

    def _setting_cookie(self, request: Request, send: Send) -> Send:
        cookie = "{}={}; Path=/; HttpOnly; SameSite=Lax".format(*self._cookie(request))

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"set-cookie", cookie.encode())]
            await send(message)

        return sending
