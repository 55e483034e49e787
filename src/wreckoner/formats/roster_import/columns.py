"""Derives the valid roster columns from a game's sheet type."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from msgspec import inspect

from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import KeyPath, get_input_fields, get_struct_type
from wreckoner.engine.resources import load_samples
from wreckoner.validation.fields import Field, get_fields, unwrap_type
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import get_fields_by_key


class ColumnSpec(NamedTuple):
    """The specification of a sheet field whose value occupies one cell."""

    path: KeyPath
    field: Field
    group: KeyPath  # the list that contains the field, such as the weapons; empty if there is none

    @property
    def title(self) -> str:
        """The canonical header: `pilot_hp`, `weapon`, `weapon_damage`."""
        steps = [singularize(step) for step in self.path[:-1]]
        # A bare `cargo` would be read as the plural, under which one cell lists several items.
        omits_field_key = steps and self.field.key == "name" and steps != list(self.group)
        return "_".join(steps if omits_field_key else [*steps, self.field.key])

    @property
    def is_open(self) -> bool:
        """Whether the field maps arbitrary names to integers, as skills do."""
        info = self.field.type
        if self.group or not isinstance(info, inspect.DictType):
            return False
        return isinstance(unwrap_type(info.value_type), inspect.IntType)

    def create_entry_spec(self, key: str) -> ColumnSpec:
        field = self.field._replace(name=key, key=key, aliases=(), type=inspect.IntType(), default=None)
        return ColumnSpec((*self.path, key), field._replace(required=False), ())


def singularize(key: str) -> str:
    return key if key.endswith("ss") else key.removesuffix("s")


def get_value_at(container: Any, path: KeyPath) -> Any:
    """Return the value at `path` in a struct or dict, or None."""
    for step in path:
        if isinstance(container, dict):
            container = container.get(step)
        elif container is not None:
            struct: type = type(container)
            container = getattr(container, get_fields_by_key(struct)[normalize_key(step)].name)
    return container


@cache
def get_column_specs(game: Game, for_input: bool = False) -> tuple[ColumnSpec, ...]:
    """Return a spec for each sheet field, and for each key of an open field in the game's samples.

    If `for_input` is true, include the game's aliases and input-only fields such as `side`.
    """
    specs = []
    for spec in _iterate_specs(game, for_input, game.sheet_type, (), ()):
        specs.append(spec)
        if spec.is_open:
            keys = [
                key for sheet in load_samples(game).values() for key in get_value_at(sheet, spec.path) or ()
            ]
            specs += map(spec.create_entry_spec, dict.fromkeys(keys))
    return tuple(specs)


def _iterate_specs(
    game: Game, for_input: bool, struct: type, path: KeyPath, group: KeyPath
) -> Iterator[ColumnSpec]:
    for field in get_input_fields(game, struct, path) if for_input else get_fields(struct):
        inner_struct, field_path = get_struct_type(field), (*path, field.key)
        is_list = isinstance(field.type, inspect.ListType)
        if inner_struct and not (is_list and group):
            yield from _iterate_specs(
                game, for_input, inner_struct, field_path, field_path if is_list else group
            )
        else:
            yield ColumnSpec(field_path, field, group)


def get_required_specs(game: Game) -> list[ColumnSpec]:
    return [spec for spec in get_column_specs(game) if spec.field.required and len(spec.path) == 1]
