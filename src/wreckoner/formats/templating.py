"""The Jinja environment for printed pages and the web table. Every value is HTML-escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from wreckoner.engine import event_formatting


def create_template_environment(package: str) -> Environment:
    """Return an environment that loads templates by their path inside `package`."""
    environment = Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        format_signed=event_formatting.format_signed,
        format_modifiers=event_formatting.format_modifiers,
        format_value=event_formatting.format_value,
        thousands="{:,}".format,
    )
    return environment
