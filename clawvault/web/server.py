"""Serving the page and its data on loopback. Every route only reads."""

import secrets
import socket
import threading
from collections.abc import Callable, Iterable

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from clawvault.errors import InvalidInput, NotFound, Unavailable, VaultError
from clawvault.vault import Vault
from clawvault.web import access, page, panels, views
from clawvault.web.render import IMAGE_TYPES

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# A drawing that is opened by itself may hold script.
_IMAGE_HEADERS = _HEADERS | {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise Unavailable(f"Cannot listen on port {port}: {error.strerror}.", "Choose another with --port.") from None


def create(vault: Vault, examined: Vault, changes: Iterable[None], key: str) -> uvicorn.Server:
    """`changes` turns whenever the vault's files do, and `key` admits a browser.

    `examined` is the same vault opened again, so that a slow `doctor` holds up no other view.
    """
    # A page that outlives one server must not take the next one's count for the same.
    start, version = secrets.token_hex(4), 0
    one_at_a_time = {vault: threading.Lock(), examined: threading.Lock()}

    def count_changes() -> None:
        nonlocal version
        for _ in changes:
            version += 1

    def api(read: Callable[[Request], object], used: Vault = vault) -> Callable[[Request], Response]:
        def answer(request: Request) -> Response:
            # Another site cannot read an answer, but could make us work, or time it.
            if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
                return JSONResponse({"error": "Open the dashboard itself."}, 403, _HEADERS)
            if not access.admits(request, key):
                return JSONResponse({"error": "Open the address that `vault dashboard` printed."}, 403, _HEADERS)
            try:
                with one_at_a_time[used], used.snapshot():
                    found = read(request)
            except VaultError as error:
                return JSONResponse({"error": str(error)}, 404 if isinstance(error, NotFound) else 400, _HEADERS)
            return found if isinstance(found, Response) else JSONResponse(found, headers=_HEADERS)

        return answer

    def note(request: Request) -> object:
        return panels.note(vault, request.query_params.get("path", ""))

    def said(request: Request) -> object:
        return panels.said(vault, request.query_params.get("id", ""))

    def image(request: Request) -> Response:
        path = request.query_params.get("path", "")
        if not (kind := IMAGE_TYPES.get(path.rpartition(".")[2].lower())):
            raise NotFound("That is not an image.")
        return Response(vault.browse.attachment(path), headers=_IMAGE_HEADERS, media_type=kind)

    def view(request: Request) -> object:
        if request.path_params["name"] not in views.VIEWS:
            raise NotFound("There is no such view.")
        return views.VIEWS[request.path_params["name"]](vault, _asked(request))

    def state(_: Request) -> Response:
        return JSONResponse(f"{start} {version} {vault.browse.unwatched_state()}", headers=_HEADERS)

    html = page.compose()
    app = Starlette(
        routes=[
            Route("/", lambda _: HTMLResponse(html, headers=_HEADERS)),
            Route("/api/version", state),
            *(Route(f"/api/{read.__name__}", api(read)) for read in (note, said, image)),
            Route("/api/findings", api(lambda _: views.findings(examined, views.Asked()), examined)),
            Route("/api/{name}", api(view)),
        ],
        # A page elsewhere can point its own host name at loopback.
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"], www_redirect=False)],
    )
    threading.Thread(target=count_changes, daemon=True).start()
    return uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off", proxy_headers=False))


def _asked(request: Request) -> views.Asked:
    given = request.query_params

    def number(name: str) -> int | None:
        typed = given.get(name, "")
        if typed and not (typed.isdecimal() and len(typed) < 10):
            raise InvalidInput(f"The {name} is not a whole number.", "Give one such as 1000.")
        return int(typed) if typed else None

    return views.Asked(
        project=given.get("project") or None,
        limit=number("limit"),
        topic=given.get("topic", "timeline"),
        task=given.get("task", ""),
        budget=number("budget"),
        profile=given.get("profile") or None,
    )
