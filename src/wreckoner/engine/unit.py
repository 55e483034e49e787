"""A unit in an encounter: its sheet, current damage, effects and turn state."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from msgspec.structs import replace

from wreckoner.dice import Dice
from wreckoner.engine.clock import DEFAULT_TURN_STATE, TurnBudget, TurnState, TurnTime
from wreckoner.engine.effects import ESCAPED, LOST_ACTION, Effect, EffectType, Modifier
from wreckoner.engine.sheet import NO_LINKS, Sheet, UnitLinks, UnitState
from wreckoner.validation.name_matching import is_name_prefix, normalize_name, resolve_name

OPERATIONAL: Final = "operational"
DISABLED: Final = "disabled"
DESTROYED: Final = "destroyed"
LOST_ACTION_ID: Final[str] = LOST_ACTION.id


class EditableField:
    """A value that the GM can correct with the `set` command.

    If `setter` is None, the field is the derived stat `name`, and setting it adds a removable effect.
    If that stat is clamped to a minimum, `modifiers` are the terms of its unclamped sum.
    """

    def __init__(
        self,
        name: str,
        value: int | str | bool,
        setter: Callable[[Any], None] | None = None,
        low: int = 0,
        high: int = 1_000_000_000,
        options: Sequence[str] = (),
        modifiers: Sequence[Modifier] = (),
        low_alias: str = "",
        scale: str = "",
    ) -> None:
        self.name = name
        self.value = value
        self.setter = setter
        self.low = low
        self.high = high
        self.options = options
        self.modifiers = modifiers
        self.low_alias = low_alias  # a word that stands for `low`, such as plenty
        self.scale = scale  # the damage scale that `value` is in, if any


class Unit:
    """The base class of each game's units.

    The constructor creates an undamaged unit from a name and sheet.
    """

    # CPython stops optimizing attribute and method access on an object with over 30 attributes not in slots.
    __slots__ = (
        "__dict__", "actions_left", "actions_per_round", "base_sheet", "effects", "facing", "former_names",
        "group", "has_action_timers", "has_modifying_parts", "hidden", "id", "initiative", "is_person",
        "is_stalled", "last_effect_id", "links", "lost_actions", "name", "position", "revealed", "side",
        "straight_run", "turn_state", "withdrawn",
    )  # fmt: skip

    def __init__(self, name: str, sheet: Sheet) -> None:
        self.id = ""  # assigned when the unit joins an encounter
        self.name = name
        self.base_sheet = sheet
        self.is_person = False  # H1; set by the game's constructor
        self.has_modifying_parts = False  # whether losing a part can change a stat (A2); likewise
        self.links: UnitLinks = NO_LINKS
        self.side = ""
        self.hidden = False
        self.revealed = False
        self.initiative: int | None = None
        self.actions_per_round = 1
        self.actions_left = 1
        self.effects: tuple[Effect, ...] = ()
        self.last_effect_id = 0
        self.lost_actions = 0
        self.is_stalled = False  # whether an effect blocks its action, even if it is not incapacitated
        self.has_action_timers = False
        self.former_names: tuple[str, ...] = ()
        # Change `turn_state` with `set_turn_state`, which updates the two attributes after it.
        self.turn_state: TurnState = DEFAULT_TURN_STATE
        self.group = ""
        self.withdrawn = False
        self.position = 0  # a hex index, or 0 if it is not on a map
        self.facing = 0  # an index into `FACING_NAMES`
        self.straight_run = 0  # the hexes that a vehicle has covered since it last turned (M11)

    # Methods that each game overrides.

    def dump_state(self) -> UnitState:
        raise NotImplementedError

    def update_stats(self) -> None:
        """Recompute the derived stats, or invalidate them until they are next read."""
        raise NotImplementedError

    def share_caches(self, other: Any) -> None:
        """Share the cached stats of `other`, which has the same sheet. The cached causes refer to `other`."""

    def get_operational_state(self) -> str:
        raise NotImplementedError

    def get_hit_points(self) -> int:
        """Return the unit's remaining hit points, or the sum of its section points."""
        raise NotImplementedError

    def get_pilot_hit_points(self) -> int:
        raise NotImplementedError

    def get_initiative_roll(self, rulings: dict[str, str]) -> tuple[Dice, int]:
        raise NotImplementedError

    def get_part_names(self, part_type: str) -> list[str]:
        """Return the names of the parts of `part_type`, such as `weapon`, in sheet order."""
        raise NotImplementedError

    def get_editable_fields(self) -> list[EditableField]:
        raise NotImplementedError

    def get_conditions(self) -> list[str]:
        """Return the conditions that odds report besides disabled and destroyed, such as `on fire`."""
        return []

    def get_move_hexes(self, rulings: dict[str, str]) -> int | None:
        """Return one turn's movement in hexes without running, or None if the game does not use hexes."""
        return None

    def get_weapons_per_action(self) -> int:
        """Return the maximum number of weapons that one action can fire (T4)."""
        return 1

    def list_special_actions(self) -> list[str]:
        """Return the names of the commands, other than `attack`, available for the unit's action."""
        if self.is_person:
            return ["board"]
        return ["escape"] if self.get_pilot_hit_points() > 0 and not self.is_pilot_outside() else []

    def list_movement_actions(self) -> list[str]:
        """Return the names of the available commands that cost movement instead of the unit's action."""
        return []

    def list_unspent_weapons(self, rulings: dict[str, str]) -> list[str]:
        """Return the names of the weapons that the unit's remaining turn budget allows (T4)."""
        return self.get_part_names("weapon") if self.get_turn_budget(rulings).actions else []

    def check_effect_edit(self, type_id: str, part: str) -> None:
        """Raise `Refusal` if the GM must not add or clear the effect type `type_id` on `part` directly."""

    # Methods that all games share.

    def set_turn_state(self, turn_state: TurnState) -> None:
        self.turn_state = turn_state
        self.group = turn_state.group
        self.withdrawn = turn_state.withdrawal != ""

    def spend_turn_budget(self, actions: int = 0, movement: int = 0) -> None:
        """Record the budget spent in this turn (T4), without validation: the GM may exceed the budget."""
        turn_state = self.turn_state
        self.turn_state = replace(
            turn_state,
            actions_spent=turn_state.actions_spent + actions,
            movement_spent=turn_state.movement_spent + movement,
        )

    def get_turn_budget(self, rulings: dict[str, str]) -> TurnBudget:
        """Return the action and movement not yet spent in this turn. A lost action counts as spent."""
        turn_state, move_hexes = self.turn_state, self.get_move_hexes(rulings)
        return TurnBudget(
            0 if turn_state.actions_spent or self.lost_actions else 1,
            None if move_hexes is None else max(0, move_hexes - turn_state.movement_spent),
        )

    def is_incapacitated(self) -> bool:
        """Return whether the unit is withdrawn, disabled, destroyed or without a pilot."""
        return (
            self.withdrawn or self.get_operational_state() != OPERATIONAL or self.get_pilot_hit_points() <= 0
        )

    def is_pilot_outside(self) -> bool:
        return self.has_effect(ESCAPED) and self.has_effect(ESCAPED, self.get_part_names("person")[0])

    def get_occupant_index(self, input_text: str) -> int:
        """Return the index of the occupant named `input_text`. Index 0, the pilot, also matches `pilot`."""
        names = self.get_part_names("person")
        if normalize_name(input_text) == "pilot" and "pilot" not in [normalize_name(name) for name in names]:
            return 0
        return names.index(resolve_name(input_text, names, "person", f" in {self.name}", self.former_names))

    def list_local_names(self) -> list[str]:
        """Return the names of the unit's parts, occupants and effects."""
        return [
            *self.get_part_names("part"),
            *self.get_part_names("person"),
            *[effect.label for effect in self.effects],
        ]

    def reserve_name(self, former_name: str, current_names: Sequence[str]) -> None:
        """Prevent the name of a removed part, person or effect from prefix-matching `current_names`."""
        key = normalize_name(former_name)
        is_prefix = any(
            normalize_name(name) != key and is_name_prefix(key, normalize_name(name))
            for name in current_names
        )
        if is_prefix and former_name not in self.former_names:
            self.former_names = (*self.former_names, former_name)

    def get_action_blocker(self) -> str:
        """Return the reason that the unit cannot act, or an empty string if the unit can act."""
        if self.withdrawn:
            return f"it has {self.turn_state.withdrawal}"
        if self.is_incapacitated():
            if self.is_person:
                return "they are down"
            if self.get_operational_state() != OPERATIONAL:
                return f"it is {self.get_operational_state()}"
            return "its pilot has got out" if self.is_pilot_outside() else "its pilot is down"
        return "it has lost this action" if self.lost_actions else ""

    def copy_base_state(self, state: UnitState) -> None:
        """Copy the fields that all games share into `state`, for a subclass's `dump_state`."""
        state.side, state.hidden, state.revealed = self.side, self.hidden, self.revealed
        state.initiative, state.actions_left = self.initiative, self.actions_left
        state.effects, state.last_effect = self.effects, self.last_effect_id
        state.former_names, state.turn_state = self.former_names, self.turn_state
        state.links = self.links
        if self.position:
            state.position, state.facing, state.straight_run = self.position, self.facing, self.straight_run

    def load_state(self, state: Any) -> None:
        """Restore the unit from `state`, without aliasing any mutable value of `state`."""
        self.side, self.hidden, self.revealed = state.side, state.hidden, state.revealed
        self.initiative, self.actions_left = state.initiative, state.actions_left
        self.last_effect_id, self.former_names = state.last_effect, state.former_names
        self.links = state.links
        if self.position or state.position:
            self.position, self.facing, self.straight_run = state.position, state.facing, state.straight_run
        if self.turn_state is not state.turn_state:
            self.set_turn_state(state.turn_state)
        if self.effects is not state.effects:
            self.set_effects(state.effects)

    def shift_timers(self, rounds: int) -> None:
        """Add `rounds` to every timer, for a transfer to an encounter whose clock is later by `rounds`."""
        self.set_effects(
            tuple(
                [
                    replace(effect, ends=TurnTime(effect.ends.round + rounds)) if effect.ends else effect
                    for effect in self.effects
                ]
            )
        )

    def set_effects(self, effects: tuple[Effect, ...]) -> None:
        self.effects = effects
        self.lost_actions = 0
        self.has_action_timers = False
        for effect in effects:
            if effect.actions:
                self.has_action_timers = True
            if effect.kind == LOST_ACTION_ID:
                self.lost_actions = max(self.lost_actions, effect.actions or 1)
        self.is_stalled = self.lost_actions > 0
        self.update_stats()

    def get_effects(self, effect_type: EffectType, part: str | None = None) -> list[Effect]:
        id: str = effect_type.id
        return [
            effect for effect in self.effects if effect.kind == id and (part is None or effect.part == part)
        ]

    def has_effect(self, effect_type: EffectType, part: str | None = None) -> bool:
        id: str = effect_type.id
        for effect in self.effects:  # noqa: SIM110 (any() takes three times as long)
            if effect.kind == id and (part is None or effect.part == part):
                return True
        return False

    def get_modifiers(self, stat: str, part: str = "") -> list[Modifier]:
        """Return the modifiers to `stat` from effects on the whole unit and on `part`."""
        if not self.effects:
            return []
        return [
            (effect.label, effect.mods[stat])
            for effect in self.effects
            if stat in effect.mods and effect.part in ("", part)
        ]
