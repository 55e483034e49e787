"""Tests of the web UI's error messages, help text and required-field markers, without a browser."""

import ast
import re
from pathlib import Path

import pytest

import wreckoner
from wreckoner import rules
from wreckoner.encounter.executor import get_command_types
from wreckoner.engine.clock import format_hours
from wreckoner.engine.commands import get_command_help
from wreckoner.errors import Message, Refusal
from wreckoner.validation.fields import get_fields
from wreckoner.web.forms.required_fields import find_conditionally_required_keys
from wreckoner.web.ui.labels import WebMessageFormatter, format_error, format_help_text, is_forceable

CLI_SYNTAX = re.compile(r"(?<!\w)--[a-z]|\b[A-Z]+[+-]?=[A-Z]+\b|\bwreckoner [a-z]")


def iterate_templates(package):
    """Yield (code, template) for each call in `package` that constructs an error from constants."""
    for path in (Path(wreckoner.__file__).parent / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(ast.Name(name), [ast.Constant(str(code)), ast.Constant(str(template)), *_]):
                    if name.endswith(("Refusal", "Message", "Error")):
                        yield code, template


def test_fields_and_commands_are_spelled_as_their_labels():
    refusal = Refusal("example", "Use {force:field}, {max_hp:field}, {set:command} or {extinguish:command}.")
    assert format_error(refusal) == "Use “Force”, “Max HP”, “Correct” or “Fight fire”."
    assert is_forceable(refusal)


def test_a_users_text_is_not_edited_and_does_not_offer_force():
    refusal = Refusal("example", "There is no {name}.", name="a (--force) {force:field}")
    assert format_error(refusal) == "There is no a (--force) {force:field}."
    assert not is_forceable(refusal)


def test_a_field_error_names_the_field_by_its_label():
    error = Message("invalid_field", "{path}: {error}", path="pilot.max_hp", error="too low.")
    assert format_error(error) == "Pilot max HP: too low."


@pytest.mark.parametrize("package", ["analysis", "encounter", "engine", "rules", "service", "validation"])
def test_no_error_template_shows_command_line_syntax_on_the_web(package):
    overrides = WebMessageFormatter.templates_by_code
    templates = [overrides.get(code, template) for code, template in iterate_templates(package)]
    assert templates
    assert list(filter(CLI_SYNTAX.search, templates)) == []


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_no_help_text_shows_command_line_syntax(game_id):
    texts = [
        format_help_text(text)
        for command in get_command_types(rules.load_game(game_id)).values()
        for text in (get_command_help(command)[0], *(field.help for field in get_fields(command)))
    ]
    assert list(filter(CLI_SYNTAX.search, texts)) == []


def test_a_field_that_is_required_unless_another_is_given_is_marked():
    assert "base_hp" in find_conditionally_required_keys(rules.load_game("swn").sheet_type)
    commands = get_command_types(rules.load_game("d20"))
    assert find_conditionally_required_keys(commands["collide"]) == {"target"}
    assert find_conditionally_required_keys(commands["hit"]) == set()


@pytest.mark.parametrize(
    ("hours", "expected"),
    [(0.001, "1 minute"), (1 / 3, "20 minutes"), (8.25, "8 hours 15 minutes"), (49.6, "2 days 2 hours")],
)
def test_hours_are_formatted_as_days_hours_and_minutes(hours, expected):
    assert format_hours(hours) == expected
