"""`wreckoner roll`."""

import click

from wreckoner.cli import context, output
from wreckoner.cli.output import style_text
from wreckoner.encounter import calculator


@context.define_command(
    "wreckoner roll 2d6x10+5", "wreckoner roll 4d6kh3", params=[context.create_dice_option()], name="roll"
)
@click.argument("expression", nargs=-1, required=True)
def roll_dice(
    ctx: click.Context, expression: tuple[str, ...], dice_values: tuple[str, ...], as_json: bool
) -> None:
    """Roll dice."""
    result = calculator.roll_expression(" ".join(expression), context.parse_input_options(dice_values))
    faces_text = "; ".join(
        f"{group_roll.dice}: {' '.join(map(str, group_roll.faces or [group_roll.total]))}"
        for group_roll in result.rolls
    )
    text = f"{result.dice} = {style_text(f'{result.total:,}', bold=True)}" + style_text(
        f"  ({faces_text})" if faces_text else "", "quiet"
    )
    output.print_output(
        as_json, {"dice": result.dice, "total": result.total, "rolls": result.rolls}, lambda: [text]
    )
