"""Refuse misspelt names that would otherwise be accepted as new names, and then have no effect.

The checks run on new input only, so that a stored encounter with such a name still opens and plays.
"""

from collections.abc import Collection, Iterable, Sequence

from wreckoner.engine import resources, table_merging
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Message, Refusal, ValidationError
from wreckoner.validation.name_matching import find_near_miss, normalize_name, suggest_name


def check_choice_ids(state: EncounterState, choice_ids: Collection[str]) -> None:
    """Raise `Refusal` if an id in `choice_ids` matches neither a game choice nor a table in `state`."""
    unknown_ids = [
        id for id in choice_ids if normalize_name(id) not in map(normalize_name, state.game.choice_ids)
    ]
    if not unknown_ids:
        return
    table_names = dict.fromkeys(name for unit in [None, *state.units] for name in state.get_tables(unit))
    for id in unknown_ids:
        if normalize_name(id) not in map(normalize_name, table_names):
            suggestion = suggest_name(id, [*state.game.choice_ids, *table_names])
            raise Refusal(
                "unknown_choice",
                "There is no choice or table {id:quote} in {game}. {suggestion}",
                id=id,
                game=state.game.id,
                suggestion=suggestion,
            )


def check_house_rules(state: EncounterState) -> None:
    """Validate that `state.house` has no misspelt table name or unit name."""
    house = state.house
    errors = table_merging.find_misspelt_tables(resources.load_tables(state.game), house.tables, ("tables",))
    for name, specs in house.units.items():
        errors += table_merging.find_misspelt_tables(state.get_tables(), specs, ("units", name))
    if errors:
        raise ValidationError([error.to_message() for error in errors])
    check_house_unit_names(state, state.units)


def check_sheet_tables(state: EncounterState, new_units: Sequence[Unit]) -> None:
    """Raise `ValidationError` if a sheet in `new_units` has a misspelt name of a table in `state`."""
    for unit in new_units:
        specs = unit.base_sheet.tables
        if specs and (errors := table_merging.find_misspelt_tables(state.get_tables(), specs, ("tables",))):
            raise ValidationError(
                [
                    Message(
                        "invalid_sheet_table",
                        "{sheet}: {error}",
                        sheet=unit.base_sheet.name,
                        error=error.to_message(),
                    )
                    for error in errors
                ]
            )


def check_house_unit_names(state: EncounterState, new_units: Sequence[Unit]) -> None:
    """Validate that no key of `state.house.units` is a misspelt name of a unit in `new_units`."""
    if not (state.house.units and new_units):
        return
    house_keys = set(map(normalize_name, state.house.units))
    real_names = [*_list_names(state.units), *state.departed_names, *resources.load_samples(state.game)]
    real_keys = set(map(normalize_name, real_names))
    candidates = [name for name in _list_names(new_units) if normalize_name(name) not in house_keys]
    for name in state.house.units:
        if normalize_name(name) not in real_keys and (near_miss := find_near_miss(name, candidates)):
            raise Refusal(
                "misspelt_house_unit",
                "The house rules have tables for {name:quote}, which is no unit here. Did you mean "
                "{near_miss:quote}? Correct the house rules, or if it is another unit, add that one first.",
                name=name,
                near_miss=near_miss,
            )


def _list_names(units: Iterable[Unit]) -> list[str]:
    return list(dict.fromkeys(name for unit in units for name in (unit.base_sheet.name, unit.name)))


def check_side_name(state: EncounterState, side: str) -> None:
    """Validate that `side` is not a misspelling of a side in `state`.

    Sides named after a unit are ignored.
    """
    if any(normalize_name(unit.side) == normalize_name(side) for unit in state.units):
        return
    sides = dict.fromkeys(
        unit.side for unit in state.units if unit.side not in (unit.name, unit.base_sheet.name)
    )
    if near_miss := find_near_miss(side, sides):
        raise Refusal(
            "misspelt_side",
            "There is no side {side:quote}. Did you mean {near_miss:quote}? "
            "A new side needs a more distinct name.",
            side=side,
            near_miss=near_miss,
        )
