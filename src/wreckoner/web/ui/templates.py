"""Loads templates and static files by their path under `web/`. Template values are HTML-escaped."""

from functools import cache
from importlib.resources import files

from markupsafe import Markup

from wreckoner.formats.templating import create_template_environment

_TEMPLATES = create_template_environment("wreckoner.web")


def render_template(template: str, /, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))


@cache
def read_asset(path: str) -> str:
    return files("wreckoner").joinpath("web", *path.split("/")).read_text(encoding="utf-8")
