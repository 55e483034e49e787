"""Moves that end adjacent to a target: a charge (M10) and a ram (M14)."""

from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from wreckoner.engine import message_templates, movement
from wreckoner.engine.actions import log_overrides
from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import Plan
from wreckoner.engine.map_rules import Move
from wreckoner.engine.occupancy import require_position
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import AttackLine
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import get_arc, get_direction


class Approach:
    """A `move` of `unit` to a hex adjacent to `target`, and the blockers that `force` overrode."""

    def __init__(self, unit: Unit, target: Unit, move: Move, overridden_blockers: list[str]) -> None:
        self.unit: Final = unit
        self.target: Final = target
        self.move: Final = move
        self.overridden_blockers: Final = overridden_blockers

    def apply_move(self, context: RuleContext) -> None:
        log_overrides(self.unit, self.overridden_blockers, context)
        movement.apply_move(context, self.unit, self.move)

    def create_interrupted_plan(self) -> Plan[RuleContext]:
        """Return a plan that only applies `move`, for an approach interrupted by an unseen unit (M16)."""
        return Plan(self.apply_move, self.target)


def resolve_approach(state: EncounterState, unit: Unit, target: Unit, run: bool, force: bool) -> Approach:
    """Return the lowest-cost approach of `unit` to `target`, or raise `Refusal`."""
    require_position(state, unit)
    require_position(state, target)
    if move := movement.plan_approach(state, unit, target, run):
        return Approach(unit, target, move, [])
    blockers = [
        movement.get_move_blocker(unit, mobility) for mobility in movement.list_mobilities(state, unit)
    ]
    reason = (
        f"{unit.name} cannot move: {blockers[0]}"
        if all(blockers)
        else f"{unit.name} cannot reach a hex beside {target.name} with the movement that it has left"
    )
    if move := movement.plan_approach(state, unit, target, run, force=True):
        if force:
            return Approach(unit, target, move, [reason])
        raise Refusal("approach_blocked", "{reason}. Use {force:field} to go anyway.", reason=reason)
    raise Refusal(
        "no_approach_path",
        "{unit} has no path to a hex beside {target}: terrain or units are in the way. Name another target.",
        unit=unit.name,
        target=target.name,
    )


def plan_ram(
    state: EncounterState,
    rammer: Unit,
    target: Unit,
    force: bool,
    current_speed: int,
    get_speed: Callable[[int], int],
    plan_collision: Callable[[int, str], Plan[RuleContext]],
) -> Plan[RuleContext]:
    """Return the plan of a ram, which spends the action and the remaining movement of `rammer`.

    `get_speed(step_count)` returns the speed of `rammer` after `step_count` hexes in this turn.
    `current_speed` is used if `rammer` is already adjacent to `target`. `plan_collision(speed, arc)` returns
    the collision at `speed` from that `arc` of `target`. `plan_collision` is called before the move, so it
    must not read the speed or the arc from `rammer`.
    """
    if rammer is target:
        raise Refusal("self_ram", "{unit} cannot ram itself. Name another target.", unit=rammer.name)
    approach = resolve_approach(state, rammer, target, False, force)
    move = approach.move
    if move.obstacle is not None:
        return approach.create_interrupted_plan()
    end, step_count = move.hexes[-1], len(move.hexes) - 1
    speed = get_speed(rammer.turn_state.step_count + step_count) if step_count else current_speed
    if not AttackLine(state, end, target.position, rammer, target).is_adjacent:
        raise Refusal(
            "ram_height",
            "{unit} is not at the height of {target}. Name a target at its own altitude or depth.",
            unit=rammer.name,
            target=target.name,
        )
    if not speed:
        raise Refusal(
            "ram_without_speed",
            "{unit} is already beside {target}, and has no speed. Move it away first.",
            unit=rammer.name,
            target=target.name,
        )
    collision_plan = plan_collision(speed, get_arc(target.position, target.facing, end))
    approach = Approach(
        rammer,
        target,
        replace(move, facing=get_direction(end, target.position)),
        approach.overridden_blockers,
    )

    def run_ram(context: RuleContext) -> None:
        context.log_message(message_templates.RAMS, rammer, target)
        context.begin_event_group()
        approach.apply_move(context)
        rammer.spend_turn_budget(actions=1, movement=movement.get_remaining_allowance(rammer, move.mobility))
        collision_plan.run(context)
        context.end_event_group()

    return replace(collision_plan, run=run_ram)
