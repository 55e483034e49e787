"""Decides when a player may advance a fight that would otherwise wait for the GM."""

from collections.abc import Collection

from wreckoner.encounter.status import Status
from wreckoner.encounter.storage.records import PendingCommand
from wreckoner.engine.status import UnitStatus


def can_play_on(
    status: Status, own_unit: UnitStatus, player_units: Collection[str], pending: PendingCommand | None
) -> bool:
    """Return whether an enemy side is automatic and no player owns the pending question or current turn.

    `player_units` contains the names of the units with player links. Return False for the turn of a
    GM-controlled side, and for a question in a command that the GM submitted.
    """
    automatic_sides = {side for side, policy in status.behaviors.items() if policy.automatic}
    if not automatic_sides - {own_unit.side}:
        return False
    player_names = {own_unit.name, *player_units}
    if pending is not None:
        question = pending.question
        return bool(pending.script.sender_id) and (question.gm_only or question.unit not in player_names)
    if status.is_over or status.turn is None or not player_names.isdisjoint(status.acting):
        return False
    return status.units[status.turn].side in {own_unit.side, *automatic_sides}
