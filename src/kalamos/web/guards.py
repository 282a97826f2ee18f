"""Lets in only this workbench's own page, and programs that its user runs."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UPLOAD_LIMIT = 4 << 20
LOOPBACK = ("127.0.0.1", "localhost", "::1")

_TOO_LARGE = f"this is over the workbench's limit of {UPLOAD_LIMIT >> 20} MB; add it with `kalamos index`"
_COOKIE = "kalamos-token"
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """Without a token, only a loopback name may be the Host: that defeats DNS rebinding."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > UPLOAD_LIMIT:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._answer(Request(scope)) or self._app)(scope, limited, with_headers)

    def _answer(self, request: Request) -> Response | None:
        """A refusal, or the redirect that takes a token out of the address bar."""
        headers = request.headers
        host = headers.get("host", "")
        if not self._token and _host_name(host) not in LOOPBACK:
            return _refusal(403, "this workbench answers only at localhost")
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and request.url.path != "/"
        if is_foreign or headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return _refusal(403, "another web page may not use this workbench")
        if self._token and self._is_token(request.query_params.get("token")):
            response = RedirectResponse("/", 303)
            response.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
            return response
        offered = (request.cookies.get(_COOKIE), headers.get("authorization", "").removeprefix("Bearer "))
        if self._token and not any(map(self._is_token, offered)):
            return _refusal(401, "open the address that `kalamos serve` printed, with its token")
        length = headers.get("content-length", "")
        return _refusal(413, _TOO_LARGE) if length.isdecimal() and int(length) > UPLOAD_LIMIT else None

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), (self._token or "").encode())


def _host_name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"detail": message}, status)
