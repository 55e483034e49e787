"""The state that rules read: the units in turn order, the clock, the rulings and the tables."""

from typing import Any, Final

from wreckoner.engine import resources, table_merging
from wreckoner.engine.battle_map import BattleMap
from wreckoner.engine.clock import TurnTime
from wreckoner.engine.game import FOG, Game
from wreckoner.engine.rulings import Ruling
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.sides import Sides
from wreckoner.engine.sightings import Sighting
from wreckoner.engine.table_specs import HouseRules
from wreckoner.engine.tables import Table
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, ValidationError
from wreckoner.validation.name_matching import normalize_name, resolve_name
from wreckoner.validation.structs import FieldError

NO_EXPIRY_ROUND: Final = 1 << 60


class EncounterState:
    def __init__(
        self, game: Game, rulings: dict[str, str] | None = None, house: HouseRules | None = None
    ) -> None:
        self.game: Game[Unit, Sheet, object, EncounterState] = game
        self.rulings: dict[str, str] = {
            **{ruling.id: ruling.default for ruling in game.rulings},
            **(rulings or {}),
        }
        self.house = house or HouseRules()
        # Its values are bool or int, but under that type mypyc would turn False into 0.
        self.scene: dict[str, Any] = {setting.name: setting.default for setting in (*game.settings, FOG)}
        self.harm_setting: str | None = game.harm_setting  # read every round
        self.real_dice: list[str] = []  # the sides and units that roll real dice
        self.units: list[Unit] = []
        self.battle_map: BattleMap | None = None
        self.sightings: dict[str, Sighting] = {}  # by unit id, as of the last command; empty without fog
        self.is_player_command = False  # whether a player sent the command that is running
        self.sides = Sides()
        self.departed_names: list[str] = []  # former unit names, which never match as a prefix
        self.round = 1
        self.pass_index = 0
        self.turn = 0
        self.has_pass_overrides = False  # whether any unit has a `TurnState.pass_status`
        self.next_expiry_round = NO_EXPIRY_ROUND  # the first round in which a timer ends
        self.table_cache: dict[str, dict[str, Table]] = {}

    @property
    def party(self) -> str:
        """The name of the players' side, or an empty string if there are no units."""
        return self.sides.party

    def get_turn_time(self) -> TurnTime:
        return TurnTime(self.round, self.pass_index, self.turn)

    def update_next_expiry(self) -> None:
        self.next_expiry_round = NO_EXPIRY_ROUND
        for unit in self.units:
            for effect in unit.effects:
                if effect.ends is not None:
                    self.next_expiry_round = min(self.next_expiry_round, effect.ends.round)

    def require_map(self) -> BattleMap:
        if self.battle_map is None:
            raise Refusal(
                "no_map", "The encounter has no map. Add one with {map-load:command} or {map-new:command}."
            )
        return self.battle_map

    def get_ruling(self, ruling: Ruling) -> str:
        return self.rulings[ruling.id]

    def find_unit[U: Unit](self, input_text: str, unit_type: type[U]) -> U:
        if not self.units:
            raise Refusal("no_units", "The encounter has no units yet. Add some first.")
        units_by_name = {unit.name: unit for unit in self.units}
        unit = units_by_name[
            resolve_name(input_text, units_by_name, "unit", reserved_names=self.departed_names)
        ]
        assert isinstance(unit, unit_type)
        return unit

    def get_tables(self, unit: Unit | None = None) -> dict[str, Table]:
        """Return the cached tables that apply to `unit`, or to all units if `unit` is None."""
        key = "" if unit is None else unit.name
        tables = self.table_cache.get(key)
        if tables is None:
            errors: list[FieldError] = []
            tables = self.build_tables(unit, errors)
            if errors:
                raise ValidationError([error.to_message() for error in dict.fromkeys(errors)])
            self.table_cache[key] = tables
        return tables

    def build_tables(self, unit: Unit | None, errors: list[FieldError]) -> dict[str, Table]:
        """Merge tables in ascending precedence: game, house rules, sheet, and house rules for `unit`."""
        if unit is None:
            tables = table_merging.merge_tables(
                {}, resources.load_tables(self.game), self.rulings, (self.game.id,), errors
            )
            if not self.house.tables:  # the tests validate the bundled rows
                return tables
            tables = table_merging.merge_tables(tables, self.house.tables, self.rulings, ("tables",), errors)
        else:
            shared_tables = self.get_tables()
            override_names = [
                override_name
                for override_name in self.house.units
                if normalize_name(override_name)
                in (normalize_name(unit.name), normalize_name(unit.base_sheet.name))
            ]
            if not override_names and not unit.base_sheet.tables:
                return shared_tables
            tables = table_merging.merge_tables(
                shared_tables, unit.base_sheet.tables, self.rulings, ("tables",), errors
            )
            for name in override_names:
                tables = table_merging.merge_tables(
                    tables, self.house.units[name], self.rulings, ("units", name), errors
                )
        errors.extend(table_merging.validate_tables(tables, self.game))
        return tables
