import click
import pytest

from wreckoner.cli.error_formatting import CommandLineFormatter
from wreckoner.errors import Message


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{target:field}", "TARGET"),
        ("{game_id:field}", "--rules"),
        ("{rules:field}", "--rules"),
        ("{force:field}", "--force"),
        ("{attacker:field}", "ATTACKER"),
        ("{real-dice:command}", "`wreckoner real-dice`"),
        ("{effect-clear:command}", "`wreckoner effect clear`"),
    ],
)
def test_fields_and_commands_use_command_line_spelling(template, expected):
    formatter = CommandLineFormatter([click.Argument(["target"]), click.Option(["--rules", "game_id"])])
    assert formatter.format_message(Message("example", template)) == expected


def test_nested_field_error_uses_command_line_spelling(encounter_shell):
    result = encounter_shell.run_command("hit Halberd -- -5")
    assert result.exit_code == 1
    assert "use `wreckoner set`" in result.stderr
