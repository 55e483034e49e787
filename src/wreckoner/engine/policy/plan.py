"""The plan of one unit's turn, and the reasons for it."""

from enum import Enum
from typing import Final

from wreckoner.engine.map_rules import Move
from wreckoner.engine.policy.assessment import Opponent
from wreckoner.engine.policy.matchups import NO_VOLLEY, Volley
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import format_hex


class PlanReason(Enum):
    """A reason for a `TurnPlan`. Each value is its log text."""

    WEAKEST_TARGET = "the enemy in reach with the fewest points"
    PRIORITY_TARGET = "the best target for its threat and its remaining points"
    CLOSING = "closing on the nearest enemy"
    NO_SHOT = "no enemy is in reach"
    WEAK_SHOT = "closing for a better shot"
    BETTER_SHOT = "the move gives a better shot"
    LESS_EXPOSED = "it ends less exposed"
    IN_COVER = "it ends in cover"
    OUT_OF_SIGHT = "it ends out of sight"
    FLANK = "from the flank or the rear"
    CHARGE = "a charge reaches it"
    CALLED_SHOT = "a called shot stops it sooner"
    COOLING = "its weapons are cooling"
    ALLY_IN_BLAST = "its blast would reach an ally"
    SEARCHING = "searching, with no enemy in sight"
    NO_ENEMY = "it knows of no enemy"
    NO_WEAPON = "none of its weapons can damage an enemy"
    NO_ACTION = "it has no action to spend on an attack"
    DAMAGED = "its points are at or below its side's threshold"


class TurnPlan:
    """A turn of `move`, `volley` against `opponent`, and `final_move`.

    `AutoPlayer` sets the result fields.
    """

    def __init__(self, reason: PlanReason) -> None:
        self.reasons: Final = [reason]
        self.move: Move | None = None
        self.final_move: Move | None = None
        self.opponent: Opponent | None = None
        self.volley: Volley = NO_VOLLEY
        self.is_charge = False
        self.withdraws = False  # from its current hex, without a move off the map
        self.target: Unit | None = None
        self.weapon_names: list[str] = []
        self.section = ""
        self.attack_count = 0

    def is_withdrawal(self) -> bool:
        return self.withdraws or (self.move is not None and self.move.leaves_map)

    def format_values(self) -> dict[str, str]:
        """Return the `AUTO_TURN` values: the text before and after the target, and `reasons`."""
        before, after = _format_actions(self)
        return {
            "before": before,
            "after": after,
            "reasons": "; ".join([reason.value for reason in self.reasons]),
        }


def _format_move(move: Move) -> str:
    if move.leaves_map:
        return "leaves the map"
    if len(move.hexes) == 1:
        return "turns"
    return f"{'runs' if move.is_run else 'moves'} to {format_hex(move.hexes[-1])}"


def _format_actions(plan: TurnPlan) -> tuple[str, str]:
    """Return the text of `plan` before and after the target's name; the name is empty without a target."""
    moves = [_format_move(move) for move in (plan.move, plan.final_move) if move is not None]
    if plan.target is None:
        return "withdraws" if plan.withdraws else ", then ".join(moves) or "holds", ""
    before = "charges " if plan.is_charge else "attacks " if plan.move is None else f"{moves[0]} and attacks "
    section_text = f"'s {plan.section}" if plan.section else ""
    final_text = "" if plan.final_move is None else f", then {moves[-1]}"
    return before, f"{section_text} with {', '.join(plan.weapon_names)}{final_text}"
