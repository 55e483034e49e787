"""The sides of an encounter, and the outcome of the fight between them."""

from collections.abc import Iterable
from typing import Literal

import msgspec

Behavior = Literal["stand", "advance", "skirmish"]
BEHAVIORS: dict[Behavior, str] = {
    "stand": "Stays where it is, and fires on the enemy with the fewest points.",
    "advance": "Closes on the nearest enemy, and fires on the one with the fewest points.",
    "skirmish": "Uses cover, range and flanks, picks its targets, and withdraws when told to.",
}


class SidePolicy(msgspec.Struct, frozen=True):
    """The automatic play settings of a side."""

    behavior: Behavior = "skirmish"
    withdraw_at: int = 0  # the percentage of its points at which a skirmishing unit withdraws
    automatic: bool = False  # whether its turns are played as they come up


DEFAULT_POLICY = SidePolicy()


class Sides(msgspec.Struct, frozen=True, omit_defaults=True):
    names: tuple[str, ...] = ()  # the sides that have units, in the order in which they were added
    party: str = ""  # the players' side; empty if the encounter has no units
    is_party_chosen: bool = False  # whether the GM set `party`
    has_fought: bool = False  # whether a fight began, so that removing the losers leaves a winner
    policies: dict[str, SidePolicy] = {}  # of the sides for which the GM has stored one

    def get_policy(self, side: str) -> SidePolicy:
        return self.policies.get(side, DEFAULT_POLICY)


class FightOutcome(msgspec.Struct, frozen=True):
    is_over: bool = False
    winner: str | None = None  # None while the fight goes on, or if no side can fight


def get_fight_outcome(sides: Sides, active_sides: Iterable[str]) -> FightOutcome:
    """Return the fight's outcome under T6. `active_sides` contains the side of each active unit."""
    remaining_sides = set(active_sides)
    if len(remaining_sides) > 1 or (len(sides.names) < 2 and not sides.has_fought):
        return FightOutcome()
    return FightOutcome(True, next(iter(remaining_sides), None))
