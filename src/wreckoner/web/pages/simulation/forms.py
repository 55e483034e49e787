"""The simulation page's forms. Each starts one type of run."""

from collections.abc import Generator, Mapping
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, inspect

from wreckoner import analysis
from wreckoner.analysis.simulation import sweeps
from wreckoner.analysis.simulation.options import MAX_FIGHT_COUNT
from wreckoner.analysis.simulation.simulator import SimulationOptions
from wreckoner.encounter import Encounter
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.engine.resources import load_samples
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.sides import BEHAVIORS
from wreckoner.engine.state import EncounterState
from wreckoner.formats.roster_import.columns import get_column_specs, get_value_at
from wreckoner.validation.fields import Field, describe_field
from wreckoner.validation.structs import ValidatedStruct
from wreckoner.web.forms.controls import FieldOption, FieldOptions, OptionsProvider

Report = analysis.Simulation | analysis.Comparison
Reports = Generator[Report]
SavedSheets = Mapping[str, Sheet]  # the GM's sheets that are not in the encounter
MAX_SHEET_COUNT = 30  # the number of sheets whose fields are suggested

FightCount = Annotated[
    Annotated[int, Meta(ge=1, le=MAX_FIGHT_COUNT)] | None,
    describe_field("By default, until the answer is good to one point."),
]
EnemyName = Annotated[str, describe_field("In this encounter, your hangar or the samples.", role="design")]
SideName = Annotated[str, describe_field("By default, the enemies' side.", role="side", max_length=80)]


class Sweep(NamedTuple):
    type: sweeps.SweepType
    subject: str | Sheet
    side: str = ""


class SeededFightOptions(analysis.FightOptions, frozen=True, kw_only=True):
    seed: Annotated[int | None, describe_field("The same seed gives the same result.")] = None


class AnalysisForm(ValidatedStruct, frozen=True, kw_only=True):
    """Base class of the forms. Each subclass declares `fights` as its last field."""

    def start_analysis(
        self, snapshot: Snapshot, saved_sheets: SavedSheets, options: SimulationOptions
    ) -> Reports:
        raise NotImplementedError

    def get_sweep(self, saved_sheets: SavedSheets) -> Sweep | None:
        """Return the parameter sweep of the run, or None for a single simulation."""
        return None

    def replay_fight(
        self,
        snapshot: Snapshot,
        saved_sheets: SavedSheets,
        value: str,
        number: int,
        options: SimulationOptions,
    ) -> Encounter:
        if (sweep := self.get_sweep(saved_sheets)) is None:
            return analysis.replay(snapshot, number, **options)
        return analysis.replay_trial(
            snapshot, sweep.type, sweep.subject, value, number, side=sweep.side, **options
        )


class SimulationForm(AnalysisForm, frozen=True, kw_only=True):
    fights: FightCount = None

    def start_analysis(
        self, snapshot: Snapshot, saved_sheets: SavedSheets, options: SimulationOptions
    ) -> Reports:
        return analysis.simulating(snapshot, **options)


class BalanceForm(AnalysisForm, frozen=True, kw_only=True):
    enemy: EnemyName
    side: SideName = ""
    party_wins: Annotated[int, describe_field("The percentage to aim for.", ge=1, le=99)] = 50
    fights: FightCount = None

    def start_analysis(
        self, snapshot: Snapshot, saved_sheets: SavedSheets, options: SimulationOptions
    ) -> Reports:
        enemy = saved_sheets.get(self.enemy, self.enemy)
        return analysis.balancing(snapshot, enemy, side=self.side, goal=self.party_wins / 100, **options)

    def get_sweep(self, saved_sheets: SavedSheets) -> Sweep:
        return Sweep("count", saved_sheets.get(self.enemy, self.enemy), self.side)


class CountSweepForm(AnalysisForm, frozen=True, kw_only=True):
    enemy: EnemyName
    side: SideName = ""
    numbers: Annotated[str, describe_field("Such as 1, 2, 4 or 1..6.")] = "1..5"
    fights: FightCount = None

    def start_analysis(
        self, snapshot: Snapshot, saved_sheets: SavedSheets, options: SimulationOptions
    ) -> Reports:
        enemy, numbers = saved_sheets.get(self.enemy, self.enemy), sweeps.parse_sweep_values(self.numbers)
        return analysis.comparing(snapshot, "count", enemy, numbers, side=self.side, **options)

    def get_sweep(self, saved_sheets: SavedSheets) -> Sweep:
        return Sweep("count", saved_sheets.get(self.enemy, self.enemy), self.side)


class RulingSweepForm(AnalysisForm, frozen=True, kw_only=True):
    ruling: Annotated[str, describe_field("The ruling to switch.", role="ruling")]
    values: Annotated[str, describe_field("All of its own, unless said.")] = ""
    fights: FightCount = None

    def start_analysis(
        self, snapshot: Snapshot, saved_sheets: SavedSheets, options: SimulationOptions
    ) -> Reports:
        return analysis.comparing(
            snapshot, "ruling", self.ruling, sweeps.parse_sweep_values(self.values), **options
        )

    def get_sweep(self, saved_sheets: SavedSheets) -> Sweep:
        return Sweep("ruling", self.ruling)


class FieldSweepForm(AnalysisForm, frozen=True, kw_only=True):
    field: Annotated[str, describe_field("UNIT.FIELD, changed in every copy.", role="path")]
    values: Annotated[str, describe_field("Such as 4..12..2 or 2d8, 3d8.")]
    fights: FightCount = None

    def start_analysis(
        self, snapshot: Snapshot, saved_sheets: SavedSheets, options: SimulationOptions
    ) -> Reports:
        return analysis.comparing(
            snapshot, "field", self.field, sweeps.parse_sweep_values(self.values), **options
        )

    def get_sweep(self, saved_sheets: SavedSheets) -> Sweep:
        return Sweep("field", self.field)


def create_analysis_options_provider(state: EncounterState, saved_sheets: SavedSheets) -> OptionsProvider:
    sheets_by_name = {unit.base_sheet.name: unit.base_sheet for unit in state.units}
    options_by_role = {
        "design": FieldOptions(
            [FieldOption(name) for name in {**sheets_by_name, **saved_sheets, **load_samples(state.game)}]
        ),
        "side": FieldOptions(
            [FieldOption(side) for side in dict.fromkeys(side_unit.side for side_unit in state.units)],
            allows_custom=True,
        ),
        "ruling": FieldOptions([FieldOption(ruling.id) for ruling in state.game.rulings]),
        "path": FieldOptions(
            [
                option
                for sheet in list(sheets_by_name.values())[:MAX_SHEET_COUNT]
                for option in _list_field_paths(state, sheet)
            ],
            allows_custom=True,
        ),
    }

    has_behaviors = bool(state.sides.policies) or any(unit.position for unit in state.units)
    behavior_options = FieldOptions(
        [
            FieldOption(
                side,
                options=list(BEHAVIORS),
                current_value=state.sides.get_policy(side).behavior if has_behaviors else "fixed tactic",
            )
            for side in state.sides.names[:MAX_SHEET_COUNT]
        ]
    )

    def get_options(field: Field, _: Mapping[str, Any]) -> FieldOptions | None:
        return behavior_options if field.name == "behavior" else options_by_role.get(field.role)

    return get_options


def _list_field_paths(state: EncounterState, sheet: Sheet) -> list[FieldOption]:
    """List the sheet's numeric fields and its weapons' dice, with their current values."""
    paths_and_values = []
    for column_spec in get_column_specs(state.game):
        if not column_spec.group and isinstance(column_spec.field.type, inspect.IntType):
            paths_and_values.append(((sheet.name, *column_spec.path), get_value_at(sheet, column_spec.path)))
        elif column_spec.group and column_spec.field.role == "dice":
            for item in get_value_at(sheet, column_spec.group):
                paths_and_values.append(
                    (
                        (sheet.name, *column_spec.group, item.name, column_spec.path[-1]),
                        getattr(item, column_spec.field.name),
                    )
                )
    return [
        FieldOption(".".join(path), f"now {value}") for path, value in paths_and_values if value is not None
    ]
