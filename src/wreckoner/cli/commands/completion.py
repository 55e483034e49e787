"""`wreckoner completion`, and the candidates for shell completion."""

from contextlib import suppress

import click
from click.shell_completion import get_completion_class

from wreckoner.cli import context, output
from wreckoner.errors import Refusal
lazy from wreckoner.campaign import Campaign


@context.define_command(
    'eval "$(wreckoner completion bash)"', "wreckoner completion fish | source", name="completion"
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def print_completion_script(ctx: click.Context, shell: str, as_json: bool) -> None:
    """Print the script that completes commands, units and weapons in your shell."""
    completer = get_completion_class(shell)
    assert completer is not None
    script = completer(ctx.find_root().command, {}, "wreckoner", "_WRECKONER_COMPLETE").source()
    output.print_output(as_json, {"script": script}, lambda: [script])


def list_completions(role: str, ctx: click.Context) -> list[str]:
    """Return the names in the encounter or the campaign that are valid for a field with `role`."""
    if ctx.parent is not None and ctx.parent.command.name == "campaign":
        with suppress(Refusal), Campaign.open(context.get_campaign_path(ctx)) as campaign:
            # click does not parse the unit while an option lacks its value, so every known part is offered.
            return campaign.list_field_values("part_definition" if role == "part" else role)
        return []
    encounter = context.try_open_encounter(ctx)
    if encounter is None:
        return []
    state = encounter.world()
    if role in ("actor", "target", "unit"):
        return [unit.name for unit in state.units]
    if role == "kind":
        return list(state.game.effect_types)
    return list(dict.fromkeys(name for unit in state.units for name in unit.get_part_names(role)))
