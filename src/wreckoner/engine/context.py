"""The interface through which a rule rolls dice, resolves choices, applies effects and emits events.

Each subclass supplies the results differently: from input or a random generator in live play, by enumeration
for exact odds, or from bulk random numbers in the simulator. A subclass must implement only `roll`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from wreckoner.dice import Dice, create_dice
from wreckoner.engine import message_templates
from wreckoner.engine.checks import FAILURE, Check, Choice
from wreckoner.engine.clock import Duration, TurnTime, parse_duration
from wreckoner.engine.effects import LOST_ACTION, Cause, Effect, EffectType
from wreckoner.engine.events import (
    EffectApplied,
    EffectRemoved,
    Event,
    MessageLogged,
    MessageTemplate,
    StateChanged,
)
from wreckoner.engine.point_pool import PointPool
from wreckoner.engine.rulings import Ruling
from wreckoner.engine.state import EncounterState
from wreckoner.engine.tables import Row, Table
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal

MAX_TABLE_DEPTH: Final = 150
D100: Final = create_dice(1, 100)
INITIATIVE_LABEL: Final = "Initiative"
TIE_BREAK_LABEL: Final = "Roll-off"


class RuleContext:
    def __init__(self, state: EncounterState) -> None:
        self.state = state
        self.records_events = False  # if False, hot paths do not construct events
        self.accepts_choices = True  # if False, every choice takes its default, so hot paths skip it
        self.reports_wrecks = True  # if False, nothing reads which parts a destroyed unit has lost
        self.cause = Cause()  # stored in each new effect
        self.hit = False  # rules set these two, and the odds count them
        self.critical = False
        self.subject: Unit | None = None  # only criticals on this unit count; if None, all do
        self.depth = 0
        self.pool: PointPool | None = None  # only the exact odds set it; see `roll_loss`
        # A cache for `timers.expire_effects`, with the round and the turn order for which it was built.
        self.timer_queue: list[tuple[TurnTime, int]] = []
        self.timer_queue_round = 0
        self.timer_queue_order = state.units

    def count_critical(self, unit: Unit) -> None:
        if self.subject is None or unit is self.subject:
            self.critical = True

    # Rolls. `unit` is the unit that rolls, or None for the GM.

    def roll(self, label: str, dice: Dice, unit: Unit | None) -> int:
        raise NotImplementedError

    def roll_initiative(self, dice: Dice, unit: Unit, is_tie_break: bool = False) -> int:
        return self.roll(TIE_BREAK_LABEL if is_tie_break else INITIATIVE_LABEL, dice, unit)

    def roll_amount(self, label: str, dice: Dice, unit: Unit | None, thresholds: tuple[int, ...] = ()) -> int:
        """Roll a value that no rule branches on, so that the odds need not enumerate every total.

        `thresholds` are the totals above 1 at which the outcome changes, such as a pilot's HP.
        """
        return self.roll(label, dice, unit)

    def roll_loss(self, dice: Dice, compute_loss: Callable[[int], int], boundaries: tuple[int, ...]) -> int:
        """Roll damage to `self.pool`, which the rule must then reduce by `compute_loss(total)`.

        The total is one example of many. The rule may compare its loss only with the ascending `boundaries`,
        as `loss >= boundary`, unless it calls `resolve_loss`. Call neither method if `self.pool` is None.
        """
        raise NotImplementedError

    def resolve_loss(self, loss: int, boundaries: Sequence[int] | None) -> int:
        """Return the latest `loss` to `self.pool`, exact relative to `boundaries`, or fully exact if None."""
        raise NotImplementedError

    def roll_unread_save(self, save: Check, condition: str) -> bool:
        """Roll a `save` whose failure only gives the unit of `self.pool` a `condition` that no attack reads.

        The odds record the probability of `condition` and return True. A rule may call this once per attack.
        """
        raise NotImplementedError

    def roll_natural(self, check: Check, unit: Unit | None) -> int:
        """Return the unmodified total of `check.dice`. Use `roll_check` if only the result matters."""
        return self.roll(check.label, check.dice, unit)

    def roll_margin(self, check: Check, unit: Unit | None, thresholds: Sequence[int]) -> int:
        """Return the roll minus `check.required_roll`. The caller may only compare it with `thresholds`."""
        return self.roll_natural(check, unit) - check.required_roll

    def roll_check_result(self, check: Check, unit: Unit | None) -> int:
        return check.get_result(self.roll_natural(check, unit))

    def roll_check(self, check: Check, unit: Unit | None) -> bool:
        return self.roll_check_result(check, unit) != FAILURE

    def roll_unbranched_check(self, check: Check, unit: Unit | None) -> bool:
        """Roll a check that does not affect the reported odds, so enumeration follows only one result."""
        return self.roll_check(check, unit)

    def roll_final_check(self, check: Check, unit: Unit | None) -> bool:
        """Roll a check that affects the reported odds only if the command contains a later attack."""
        return self.roll_check(check, unit)

    def resolve_composite_check(self, composite_check: CompositeCheck, unit: Unit) -> int:
        return composite_check.roll_result(self, unit)

    def roll_percentile(self, label: str, percent: int, unit: Unit | None) -> bool:
        """Return whether 1d100 is at most `percent`. The die is rolled even if the result is certain."""
        return self.roll(label, D100, unit) <= percent

    def roll_chance(self, label: str, percent: int, unit: Unit | None) -> bool:
        return percent >= 100 or (percent > 0 and self.roll_percentile(label, percent, unit))

    def roll_independent_chance(self, label: str, percent: int, unit: Unit) -> bool:
        """Roll a chance that no other rule depends on, so the odds report it without branching."""
        return self.roll_chance(label, percent, unit)

    def roll_index(self, label: str, names: Sequence[str], unit: Unit | None) -> int:
        return self.roll(label, create_dice(1, len(names)), unit) - 1

    def pick_random_index(self, label: str, names: Sequence[str], unit: Unit | None) -> int:
        """Return a random index into `names`, without a roll if there is only one."""
        return 0 if len(names) == 1 else self.roll_index(label, names, unit)

    def roll_table_row(self, table: Table, unit: Unit | None) -> Row:
        return table.get_row(self.roll(table.title, table.dice, unit))

    def roll_duration(self, text: str, unit: Unit | None) -> Duration | None:
        """Roll a duration such as `1d4 rounds`. Return None if `text` is empty."""
        if not text:
            return None
        dice, time_unit = parse_duration(text)
        return Duration(
            dice.low if dice.is_flat else self.roll_amount(f"How many {time_unit}s", dice, unit), time_unit
        )

    # Choices.

    def resolve_choice(self, choice: Choice, unit: Unit | None) -> str:
        return choice.default

    # Events.

    def emit_event(self, event: Event) -> None:
        pass

    def cite_ruling(self, ruling: Ruling) -> None:
        """Attribute the next emitted event to a ruling."""

    def begin_event_group(self) -> None:
        """Nest subsequent events under the last emitted event, until `end_event_group` is called."""
        self.depth += 1

    def end_event_group(self) -> None:
        self.depth -= 1

    def log_message(
        self, template: MessageTemplate, unit: Unit | None, other: Unit | None = None, **values: str | int
    ) -> None:
        if self.records_events:
            names = ["" if named_unit is None else named_unit.name for named_unit in (unit, other)]
            self.emit_event(MessageLogged(template.key, names[1], values, unit=names[0]))

    def emit_state_change(self, unit: Unit) -> None:
        """Emit `StateChanged` for `unit` now, instead of at the end of the command."""
        if self.records_events:
            self.emit_event(StateChanged(unit.get_operational_state(), unit=unit.name))

    # Tables and effects.

    def roll_on_table(self, name: str, unit: Unit, damage_spec: object) -> None:
        """Roll on `unit`'s table `name` and apply the row. `damage_spec` is passed to the row's effect."""
        if self.depth > MAX_TABLE_DEPTH:
            raise Refusal(
                "table_loop",
                "The tables loop through {table:quote} too often. Widen a row that ends the loop.",
                table=name,
            )
        table = self.state.get_tables(unit)[name]
        row = self.roll_table_row(table, unit)
        self.begin_event_group()
        if not self._apply_row(row, unit, damage_spec) and not (
            table.falls_through and self._apply_next_row(table, row, unit, damage_spec)
        ):
            self.log_message(message_templates.NO_EFFECT, unit)
        self.end_event_group()

    def _apply_row(self, row: Row, unit: Unit, damage_spec: object) -> bool:
        if row.table:
            self.roll_on_table(row.table, unit, damage_spec)
        elif row.effect:
            return self.state.game.table_effects[row.effect].apply(self, unit, row, damage_spec)
        return True

    def _apply_next_row(self, table: Table, row: Row, unit: Unit, damage_spec: object) -> bool:
        for next_row in table.rows[table.rows.index(row) + 1 :]:
            self.log_message(message_templates.FALLS_THROUGH, unit, row=next_row.label)
            if self._apply_row(next_row, unit, damage_spec):
                return True
        return False

    def apply_effect(
        self,
        unit: Unit,
        effect_type: EffectType,
        part: str = "",
        amount: int | None = None,
        mods: dict[str, int] | None = None,
        duration: Duration | None = None,
        label: str = "",
    ) -> Effect:
        """Add an effect to `unit`, replacing an identical timed effect and keeping the later expiry."""
        state = self.state
        effect_amount: int = effect_type.amount if amount is None else amount
        unit.last_effect_id += 1
        if not label:
            label = effect_type.label
            if "{" in label:
                label = _format_label(label, part, effect_amount)
        effect = Effect(
            unit.last_effect_id,
            effect_type.id,
            label,
            self.cause,
            part,
            effect_amount,
            mods or effect_type.mods,
        )
        remaining_effects = unit.effects
        if effect_type is LOST_ACTION:
            effect = replace(effect, actions=unit.lost_actions + (1 if duration is None else duration.count))
        elif duration is not None:
            effect = self._add_expiry(effect, duration)
            for old_effect in remaining_effects:
                if _is_same_timed_effect(old_effect, effect):
                    remaining_effects = tuple(
                        [other_effect for other_effect in remaining_effects if other_effect is not old_effect]
                    )
                    effect = replace(
                        effect, ends=old_effect.ends and effect.ends and max(old_effect.ends, effect.ends)
                    )
                    effect = replace(effect, actions=max(old_effect.actions, effect.actions))
        unit.set_effects(remaining_effects + (effect,))  # noqa: RUF005 (unpacking is slower)
        if effect.ends is not None:
            state.next_expiry_round = min(state.next_expiry_round, effect.ends.round)
        if self.records_events:
            self.emit_event(EffectApplied(effect, "" if duration is None else str(duration), unit=unit.name))
        return effect

    def _add_expiry(self, effect: Effect, duration: Duration) -> Effect:
        state = self.state
        if duration.unit == "action":
            return replace(effect, actions=duration.count)
        rounds = duration.to_rounds(state.game.round_seconds)
        return replace(effect, ends=TurnTime(state.round + rounds, state.pass_index, state.turn))

    def remove_effect(self, unit: Unit, effect: Effect, reason: str) -> None:
        """Remove `effect` from `unit`. `reason` is logged, such as "repaired" or "put out"."""
        remaining_effects = [other_effect for other_effect in unit.effects if other_effect.id != effect.id]
        if effect.kind == LOST_ACTION.id and effect.actions:
            # Lost actions queue behind one another, so those behind this one move up.
            queue = [
                other_effect.actions
                for other_effect in remaining_effects
                if other_effect.kind == effect.kind and other_effect.actions < effect.actions
            ]
            freed_actions = effect.actions - max(queue, default=0)
            remaining_effects = [
                replace(other_effect, actions=other_effect.actions - freed_actions)
                if other_effect.kind == effect.kind and other_effect.actions > effect.actions
                else other_effect
                for other_effect in remaining_effects
            ]
        unit.set_effects(tuple(remaining_effects))
        if self.records_events:
            self.emit_event(EffectRemoved(effect, reason, unit=unit.name))


class CompositeCheck:
    """A sequence of side-effect-free rolls with one result. Enumeration merges paths with equal results."""

    def roll_result(self, context: RuleContext, unit: Unit) -> int:
        raise NotImplementedError


@lru_cache(maxsize=1024)
def _format_label(template: str, part: str, amount: int) -> str:
    return template.format(part=part, amount=amount)


def _is_same_timed_effect(old_effect: Effect, new_effect: Effect) -> bool:
    has_matching_timers = (old_effect.ends is not None and new_effect.ends is not None) or (
        old_effect.actions > 0 and new_effect.actions > 0
    )
    return has_matching_timers and (old_effect.kind, old_effect.part, old_effect.label, old_effect.mods) == (
        new_effect.kind,
        new_effect.part,
        new_effect.label,
        new_effect.mods,
    )
