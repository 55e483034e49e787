"""The map page, on which the GM chooses, edits, saves and exports a map."""

from contextlib import closing
from functools import partial

from fastapi.responses import FileResponse, HTMLResponse, Response
from nicegui import app

from wreckoner.errors import Refusal
from wreckoner.formats.map_export import export_map
from wreckoner.service.application import Application
from wreckoner.service.map_editor import MapEditor
from wreckoner.service.map_repository import MapRepository
from wreckoner.web.access.middleware import render_error_page
from wreckoner.web.pages.map_editor.page import MapEditorPage
from wreckoner.web.ui import register_encounter_page


def register_routes(application: Application) -> None:
    repository = MapRepository(application.data_directory)
    register_encounter_page(application, "map", partial(MapEditorPage, repository))

    @app.get("/map/{id}/print")
    async def get_printable_map(id: str, view: str = "players") -> HTMLResponse:
        try:
            with closing(MapEditor(repository, application.encounters.open_session(id))) as editor:
                return HTMLResponse(export_map(editor.get_export_source(), "html", view))
        except Refusal as refusal:
            return HTMLResponse(render_error_page(str(refusal)), 404)

    @app.get("/map-images/{id}")
    def get_draft_image(id: str) -> Response:
        if (path := repository.find_image_path(id)) is None:
            return Response(status_code=404)
        headers = {"Cache-Control": "private, max-age=31536000, immutable"}
        return FileResponse(path, media_type=f"image/{path.suffix[1:]}", headers=headers)
