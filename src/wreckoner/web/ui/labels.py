"""The labels of fields and commands on screen, and error messages that use those labels."""

import re
from collections.abc import Mapping
from functools import cache
from string import Formatter

from wreckoner import rules
from wreckoner.encounter.executor import get_command_types
from wreckoner.errors import Message, MessageFormatter, Refusal, quote_input

FORCE_KEY = "force"
_ACRONYMS = {"hp", "ac", "ap", "dx", "me", "pe"}
_COMMAND_TITLES = {
    "add": "Add units",
    "amend": "Change a die",
    "assign": "Assign pilot",
    "effect-add": "Add effect",
    "effect-clear": "Clear effect",
    "hit": "Damage",
    "next": "Next turn",
    "price": "Set price",
    "rule": "Rulings",
    "set": "Correct",
    "wait": "Skip time",
}


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def format_label(key: str) -> str:
    """Return the label of a field's `key`, such as "Max HP" for `max_hp`."""
    return capitalize_first(
        " ".join(word.upper() if word in _ACRONYMS else word for word in re.split("[_-]", key))
    )


@cache
def _load_command_titles() -> dict[str, str]:
    return _COMMAND_TITLES | {
        name: command_type.title
        for game_id in rules.list_game_ids()
        for name, command_type in get_command_types(rules.load_game(game_id)).items()
        if command_type.title
    }


def get_command_title(name: str) -> str:
    """Return the label of the button or menu item for the command `name`."""
    name = name.replace(" ", "-").removeprefix("campaign-")
    return _load_command_titles().get(name) or format_label(name)


def format_help_text(text: str) -> str:
    """Return the help `text` of a command or field, with each name in backticks replaced by its label."""
    return re.sub("`([^`]+)`", lambda match: f"“{get_command_title(match[1])}”", text)


class WebMessageFormatter(MessageFormatter):
    templates_by_code: Mapping[str, str] = {}

    def format_message(self, source: Message | Refusal | str) -> str:
        if isinstance(source, str):
            return source
        parameters = source.parameters
        if source.code == "wrong_type" and parameters["actual"] == quote_input(""):
            return f"enter {parameters['expected']}."
        if source.code == "invalid_field":
            label = format_label("_".join(re.findall(r"[^.\[\]]+", parameters["path"])))
            return f"{label}: {self.format_message(parameters['error'])}"
        return super().format_message(source)

    def format_field_name(self, name: str) -> str:
        return f"“{format_label(name)}”"

    def format_command_name(self, name: str) -> str:
        return f"“{get_command_title(name)}”"


def is_forceable(error: Refusal | str) -> bool:
    """Return whether `error` refers to the command's `force` field as a remedy."""
    return isinstance(error, Refusal) and any(
        (name, spec) == (FORCE_KEY, "field") for _, name, spec, _ in Formatter().parse(error.message.template)
    )


def format_error(error: Message | Refusal | str) -> str:
    """Return `error` as text for a web page."""
    return WebMessageFormatter().format_message(error)
