"""The web server: NiceGUI's pages and the API, behind `AuthMiddleware`."""

import gc
import socket
from contextlib import suppress
from importlib import import_module

import uvicorn
from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from nicegui import app as nicegui_app
from nicegui import background_tasks, ui

from wreckoner.service.application import Application
from wreckoner.web.access.addresses import ServerAddresses
from wreckoner.web.access.middleware import AuthMiddleware
from wreckoner.web.access.sockets import (
    configure_heartbeat,
    disconnect_seat,
    install_socket_authorization,
    reload_pages,
)
from wreckoner.web.api import create_api
from wreckoner.web.ui import read_asset

PAGE_PACKAGES = (
    "start",
    "campaign",
    "fight",
    "map_editor",
    "hangar",
    "house_rules",
    "share",
    "simulation",
    "seats",
    "player",
)
MAX_MESSAGE_BYTES = 2**20  # the limit that NiceGUI's client applies to a socket message


def create_app(application: Application, addresses: ServerAddresses, secret: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(AuthMiddleware, secret=secret, seats=application.seats, addresses=addresses)
    app.add_route("/api", lambda request: RedirectResponse("/api/docs"))
    app.mount("/api", create_api(application))
    for name in PAGE_PACKAGES:
        import_module(f"{__package__}.pages.{name}").register_routes(application)
    install_socket_authorization(application.seats)
    application.on_seat_revoked, application.on_seat_transferred = disconnect_seat, reload_pages
    nicegui_app.on_startup(configure_heartbeat)
    nicegui_app.on_shutdown(application.odds_worker.close)
    nicegui_app.on_startup(lambda: background_tasks.create(application.poll_files()))
    ui.run_with(
        app,
        title="Wreckoner",
        favicon=read_asset("ui/favicon.svg"),
        language="en-US",
        show_welcome_message=False,
        cache_control_directives="private, max-age=31536000, immutable",
        # On one computer or one Wi-Fi, compressing takes longer than sending.
        gzip_middleware_factory=None,
    )
    return app


class Server(uvicorn.Server):
    def __init__(self, application: Application, addresses: ServerAddresses, secret: str) -> None:
        config = uvicorn.Config(
            create_app(application, addresses, secret),
            log_level="warning",
            access_log=False,  # it would record the secret in each link's query string
            server_header=False,
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self.application = application

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.application.encounters.close_sessions()
        self.application.campaigns.close_sessions()
        await super().shutdown(sockets)


def run_server(
    application: Application, addresses: ServerAddresses, listener: socket.socket, secret: str
) -> None:
    """Serve until Ctrl+C. Each command is saved before it is displayed, so shutdown saves nothing."""
    server = Server(application, addresses, secret)
    gc.freeze()  # Excludes NiceGUI's objects from full collections, which would delay clicks.
    with suppress(KeyboardInterrupt):
        server.run([listener])
