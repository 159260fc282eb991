"""The server. It answers from memory, so no address leads to a file."""

import asyncio
import mimetypes
import os
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from questml.diagnostics import QuestError
from questml.web.preview import pages
from questml.web.preview.draft import MEDIA_FOLDER, Draft
from questml.web.preview.following import FollowedQuest
from questml.web.preview.tab import Tab

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = (_LOOPBACK, "localhost")


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise QuestError(f"cannot listen on port {port}: {cause}; leave out --port to get a free one") from None


class PreviewServer:
    """Every address starts with the token. With `embed`, any page that knows it may show the preview in a frame."""

    def __init__(self, path: Path, *, embed: bool = False, language: str | None = None) -> None:
        self.followed = FollowedQuest(path, language)
        self.token = secrets.token_urlsafe(24)
        self._embed = embed
        self._sockets: set[web.WebSocketResponse] = set()
        self._drawer = ThreadPoolExecutor(1)
        self.app = web.Application(middlewares=[self._guard])
        routes = {"": self._page, "game": self._game, "map": self._map, "socket": self._socket}
        for name, handler in (routes | {f"{MEDIA_FOLDER}/{{name}}": self._medium}).items():
            self.app.router.add_get(f"/{{token}}/{name}", handler)
        self.app.on_response_prepare.append(self._add_headers)
        self.app.on_shutdown.append(self._close_sockets)

    def url_at(self, listener: socket.socket) -> str:
        return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{self.token}/"

    async def serve(self, listener: socket.socket) -> None:
        """Until it is cancelled."""
        runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=1, handler_cancellation=True)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            await self.followed.follow()
        finally:
            await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Any port will do in Host, as an editor may forward ours to another."""
        host = request.headers.get("Host", "")
        origin = request.headers.get("Origin", f"http://{host}")
        if host.partition(":")[0] not in _OWN_NAMES or origin != f"http://{host}":
            raise web.HTTPForbidden(text="The preview answers only its own page, at 127.0.0.1 or localhost.")
        if not secrets.compare_digest(ascii(request.match_info.get("token")), ascii(self.token)):
            raise web.HTTPForbidden(text="Open the whole address that `questml preview` printed.")
        return await handler(request)

    async def _add_headers(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update({"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"})
        response.headers.setdefault("Cache-Control", "no-store")
        if not self._embed:
            response.headers.add("Content-Security-Policy", "frame-ancestors 'self'")

    async def _close_sockets(self, _: web.Application) -> None:
        await asyncio.gather(*(each.close() for each in self._sockets))

    @property
    def _draft(self) -> Draft:
        if self.followed.draft is None:
            raise web.HTTPNotFound(text="The quest cannot be read yet.")
        return self.followed.draft

    async def _page(self, _: web.Request) -> web.StreamResponse:
        return web.Response(text=pages.preview_page(), content_type="text/html")

    async def _game(self, _: web.Request) -> web.StreamResponse:
        return web.Response(text=pages.game_frame(self._draft), content_type="text/html")

    async def _map(self, request: web.Request) -> web.StreamResponse:
        drawing = self._drawer.submit(pages.map_frame, self._draft, request.query.getall("fold", []))
        return web.Response(text=await asyncio.wrap_future(drawing), content_type="text/html")

    async def _medium(self, request: web.Request) -> web.StreamResponse:
        name = request.match_info["name"]
        if name not in self._draft.media.beside:
            raise web.HTTPNotFound
        # Its name changes with its content. Opened by itself, an SVG file could otherwise run a script as our page.
        headers = {"Cache-Control": "private, max-age=86400", "Content-Security-Policy": "sandbox"}
        return web.Response(
            body=self._draft.media.beside[name], content_type=mimetypes.guess_type(name)[0], headers=headers
        )

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        connection = web.WebSocketResponse(compress=False, timeout=1)
        await connection.prepare(request)
        self._sockets.add(connection)
        try:
            await Tab(self.followed, connection).serve()
        finally:
            self._sockets.discard(connection)
        return connection
