"""Forms for every game's calculators. Calculators of the encounter's game use the encounter's rulings."""

from nicegui import ui

from wreckoner import rules
from wreckoner.encounter import InputOptions, Result
from wreckoner.encounter.calculator import run_calculator
from wreckoner.engine.commands import Command, get_command_help, get_command_name
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.validation.fields import get_fields
from wreckoner.web.components.prompt import parse_dice_totals
from wreckoner.web.forms.form import Form
from wreckoner.web.ui import BasePage, HtmlRegion, UiEvent, render_template


def _parse_example_values(command: type[Command]) -> dict[str, object]:
    """Return the field values of the command's first example, as the form's initial data."""
    options = [
        option.split() for example in get_command_help(command)[1][:1] for option in example.split(" --")[1:]
    ]
    values_by_flag = {
        f"--{flag}": tokens if len(tokens) > 1 else "".join(tokens) for flag, *tokens in options
    }
    return {
        field.key: values_by_flag[field.flag] for field in get_fields(command) if field.flag in values_by_flag
    }


class CalculatorPanel:
    def __init__(self, page: BasePage, session: EncounterSession) -> None:
        self.session = session
        games = sorted(map(rules.load_game, rules.list_game_ids()), key=lambda game: game is not session.game)
        self.calculators_by_key = {
            f"{get_command_name(calculator)} · {game.id}": (game, calculator)
            for game in games
            for calculator in game.calculators
        }
        self.selected_key = next(iter(self.calculators_by_key))
        self.result: Result | None = None
        with ui.element().classes("calculators") as self.root:
            with ui.element().classes("panel stack"):
                self.header = page.create_region({"calculator": self.select_calculator})
                self.forms = {
                    key: Form(command, _parse_example_values(command))
                    for key, (_, command) in self.calculators_by_key.items()
                }
                page.create_region({"calculate": self.run_calculator}).set_html(
                    render_template("pages/simulation/calculate.html")
                )
            self.result_region = HtmlRegion().props("role=status")

    def render_panel(self) -> None:
        for key, form in self.forms.items():
            form.set_visibility(key == self.selected_key)
        game, command = self.calculators_by_key[self.selected_key]
        options = {key: key[0].upper() + key[1:] for key in self.calculators_by_key}
        values = {
            "options": options,
            "chosen": self.selected_key,
            "help": get_command_help(command)[0],
            "game": game,
        }
        self.header.set_html(render_template("pages/simulation/calculators.html", **values))
        self.result_region.set_html(render_template("pages/simulation/answer.html", result=self.result))

    def select_calculator(self, event: UiEvent) -> None:
        self.selected_key, self.result = event.value, None

    def run_calculator(self, event: UiEvent) -> None:
        game, _ = self.calculators_by_key[self.selected_key]
        self.result, rulings = None, self.session.status.rulings if game is self.session.game else {}
        input_options = InputOptions(dice=parse_dice_totals(event.fields["dice"]))
        self.result = run_calculator(game, self.forms[self.selected_key].get_value(), input_options, rulings)
