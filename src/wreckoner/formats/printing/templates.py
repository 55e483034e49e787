"""Renders the templates of printed pages, with HTML escaping."""

from wreckoner.formats.templating import create_template_environment

_TEMPLATES = create_template_environment("wreckoner.formats.printing")


def render_template(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values) + "\n"
