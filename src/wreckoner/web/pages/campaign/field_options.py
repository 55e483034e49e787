"""The options of the fields of a campaign's commands, selected by each field's role."""

from collections.abc import Iterable, Mapping
from typing import Any

from wreckoner.engine.resources import load_samples
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.validation.fields import Field
from wreckoner.web.forms.controls import FieldOption, FieldOptions, OptionsProvider
from wreckoner.web.forms.field_options import create_options_provider

SUGGESTED_PERIODS = ("1 hour", "8 hours", "1 day", "3 days", "1 week")
_CLOSED_ROLES = ("technician", "job", "fight", "facility", "occupant", "part", "section")
_OPEN_ROLES = ("item", "part_definition")  # these accept other values too


def build_options(values: Iterable[str], allows_custom: bool = False, help: str = "") -> FieldOptions:
    return FieldOptions([FieldOption(value) for value in dict.fromkeys(values)], allows_custom, help)


def create_campaign_options_provider(
    session: CampaignSession, sheets: SheetRepository, overrides: Mapping[str, FieldOptions]
) -> OptionsProvider:
    """Return an options provider for campaign commands. `overrides` maps field keys to custom options."""

    def get_options(field: Field, data: Mapping[str, Any]) -> FieldOptions | None:
        status, role = session.status, field.role
        if field.key in overrides:
            return overrides[field.key]
        if role in (*_CLOSED_ROLES, *_OPEN_ROLES):
            key = role, str(data.get("target", ""))
            values = session.get_cached(("values", key), lambda: session.file.list_field_values(*key))
            return build_options(values, role in _OPEN_ROLES)
        match role:
            case "period":
                return build_options(SUGGESTED_PERIODS, allows_custom=True)
            case "unit":
                return build_options(name for name in status.units if not status.roster[name].fight_id)
            case "sheet":
                help = "Your saved sheets and the samples. For a file, use “Add your own units” on the page."
                return build_options([*sheets.load_sheets(), *load_samples(session.game)], help=help)
            case "opponent":
                return build_options([*status.enemies, *sheets.load_sheets(), *load_samples(session.game)])
        return create_options_provider(session.read_rule_state())(field, data)

    return get_options
