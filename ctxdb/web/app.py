"""The application: its routes, its guards, and what an error looks like."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctxdb.errors import CtxdbError, NotFoundError
from ctxdb.web.access import RequireToken
from ctxdb.web.api import api_routes, failure
from ctxdb.web.pages import PAGES
from ctxdb.web.pool import Pool
from ctxdb.web.rendering import Page, error_page, render
from ctxdb.web.views import invalid

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Python reads these from the Windows registry, which may say text/plain; a browser then refuses the file.
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await app(scope, receive, sending)

    return guarded


def _add_page(app: FastAPI, pool: Pool, page: Page) -> None:
    async def endpoint(request: Request) -> Response:
        slow = page.slow or bool(request.query_params.get("sense"))
        return await pool.run(request, lambda corpus: render(page, corpus, request.query_params), slow=slow)

    app.add_route(page.path, endpoint, include_in_schema=False)


def create_app(pool: Pool, token: str) -> FastAPI:
    app = FastAPI(
        title="ctxdb",
        summary="Word meaning in context.",
        docs_url=None,  # FastAPI's own documentation pages load scripts from another site
        redoc_url=None,
        # A program that uses OpenTelemetry would export each address, with the token and the user's text.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    for page in PAGES:
        _add_page(app, pool, page)
    app.include_router(api_routes(pool))
    for suffix, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.exception_handler(CtxdbError)
    async def refused(request: Request, error: CtxdbError) -> Response:
        return failure(error) if request.url.path.startswith("/api/") else error_page(error, pool.default)

    @app.exception_handler(RequestValidationError)
    async def misspelt(request: Request, error: RequestValidationError) -> Response:
        return await refused(request, invalid(error.errors()))

    @app.exception_handler(404)
    async def missing(request: Request, _: Exception) -> Response:
        error = NotFoundError("There is nothing at this address. /openapi.json lists those of the API.")
        return await refused(request, error)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, _: Exception) -> Response:
        return Response(status_code=204)

    app.add_middleware(RequireToken, token=token)
    # Another site can point its own name at loopback; its requests then carry that name.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"], www_redirect=False)
    app.add_middleware(_with_headers)
    return app
