"""The options and limits of a simulation."""

from typing import Annotated, Literal

from wreckoner.engine.sides import Behavior
from wreckoner.errors import Refusal
from wreckoner.validation import scalars
from wreckoner.validation.fields import Count, describe_field
from wreckoner.validation.structs import ValidatedStruct

TARGET_MARGIN = 0.01  # without a number of fights, a run stops when no 95% interval is wider than ± this
MAX_FIGHT_COUNT = 1_000_000_000
MAX_WORKER_COUNT = 4096
TACTICS = {
    "focus": "Each side fires on the enemy with the fewest points left, until it is out.",
    "spread": "Each side takes its enemies in rotation, one for each attack.",
    "random": "Each attack goes to a random enemy.",
}


class FightOptions(ValidatedStruct, frozen=True, kw_only=True):
    behavior: Annotated[
        dict[str, Behavior],
        describe_field("How a side plays: stand, advance or skirmish. By default, as stored.", role="side"),
    ] = {}
    tactic: Annotated[
        Literal["focus", "spread", "random"],
        describe_field("How targets are chosen without a map. Any but focus ignores the map."),
    ] = "focus"
    range: Annotated[
        Count | None,
        describe_field("One distance for every attack, instead of the map."),
    ] = None
    max_rounds: Annotated[int, describe_field("A longer fight counts as unresolved.", ge=1, le=10_000)] = 100
    ignore_map: Annotated[bool, describe_field("Fight without the map, which is much faster.")] = False


def parse_bounded_integer(name: str, value: object, low: int, high: int) -> int:
    try:
        return scalars.parse_integer(value, low, high)
    except Refusal as refusal:
        raise Refusal("invalid_option", "{name}: {error}", name=name, error=refusal) from None
