"""Named interpretations of rules, which the GM can switch."""

from collections.abc import Mapping, Sequence
from functools import cache

import msgspec

from wreckoner.errors import Refusal
from wreckoner.validation import scalars
from wreckoner.validation.name_matching import resolve_name


class Ruling(msgspec.Struct, frozen=True):
    id: str
    default: str
    values: tuple[str, ...]  # with `bounds`, only the suggested values
    reason: str
    bounds: tuple[int, int] | None = None  # if set, any integer in this range is valid

    def parse_value(self, raw: object) -> str:
        try:
            if self.bounds:
                return str(scalars.parse_integer(str(raw).removesuffix("%"), *self.bounds))
            return scalars.parse_option(raw, self.values)
        except Refusal as refusal:
            raise Refusal(
                "invalid_ruling_value", "Ruling {ruling}: {error}", ruling=self.id, error=refusal
            ) from None


@cache
def get_rest_ruling(game_id: str) -> Ruling:
    reason = "The percentage of full HP that a whole day of rest restores, at least 1 HP. 0 turns rest off."
    return Ruling(f"{game_id}.rest", "10", ("0", "10", "25", "100"), reason, bounds=(0, 100))


@cache
def get_blast_ruling(game_id: str) -> Ruling:
    reason = "The percentage of a blast weapon's damage that each unit other than its target takes."
    return Ruling(f"{game_id}.splash", "50", ("0", "25", "50", "100"), reason, bounds=(0, 100))


def find_ruling(rulings: Sequence[Ruling], input_text: str) -> Ruling:
    """Return the ruling named `input_text`, which may omit the game: `armor` for `swn.armor`."""
    rulings_by_id = {ruling.id: ruling for ruling in rulings}
    ids_by_short_name = {ruling.id.partition(".")[2]: ruling.id for ruling in rulings}
    return rulings_by_id[
        resolve_name(ids_by_short_name.get(input_text.casefold(), input_text), rulings_by_id, "ruling")
    ]


def parse_rulings(rulings: Sequence[Ruling], provided: Mapping[str, object]) -> dict[str, str]:
    """Return the `provided` values, validated and keyed by full ruling id."""
    ruling_values = [(find_ruling(rulings, key), value) for key, value in provided.items()]
    return {ruling.id: ruling.parse_value(value) for ruling, value in ruling_values}
