"""The map of an encounter: an immutable grid with a scale."""

from functools import lru_cache
from hashlib import sha256
from typing import Final

from msgspec.json import decode, encode
from msgspec.structs import replace

from wreckoner.engine.map_spec import MapSpec, parse_scale
from wreckoner.geometry.grid import load_grid

_ROUNDING_TOLERANCE: Final = 1e-9  # 0.3 / 0.1 is slightly less than 3


class BattleMap:
    """An immutable map, built by `create_battle_map`. `scale` is in the game's `length_unit`."""

    def __init__(self, encoded_spec: bytes, length_unit: str) -> None:
        spec: MapSpec = decode(encoded_spec, type=MapSpec)
        self.spec: Final = spec
        self.encoded_spec: Final = encoded_spec
        self.key: Final = sha256(encoded_spec).hexdigest()[:16]
        self.grid: Final = load_grid(tuple(spec.terrain), tuple(spec.elevation))
        self.length_unit: Final = length_unit
        self.scale: Final = parse_scale(spec.scale, length_unit)

    def __reduce__(self) -> tuple[object, ...]:
        return decode_battle_map, (self.encoded_spec, self.length_unit)

    def convert_to_hexes(self, length: float) -> int:
        """Return `length` in whole hexes, rounded down."""
        return int(length / self.scale + _ROUNDING_TOLERANCE)

    def round_to_hexes(self, length: float) -> int:
        """Return `length` in hexes, rounded half up (M15)."""
        return int(length / self.scale + 0.5 + _ROUNDING_TOLERANCE)


@lru_cache(maxsize=8)
def decode_battle_map(encoded_spec: bytes, length_unit: str) -> BattleMap:
    """Return the cached `BattleMap` for a snapshot entry, decoding the entry only on a cache miss."""
    return BattleMap(encoded_spec, length_unit)


def create_battle_map(spec: MapSpec, length_unit: str, default_scale: float) -> BattleMap:
    """Validate `spec` and return its map, with a scale set and terrain spaces and flat elevation removed."""
    grid = spec.create_grid()
    is_flat = not any(row.strip("0 ") for row in grid.elevation_rows)
    stored_spec = replace(
        spec,
        terrain=list(grid.terrain_rows),
        elevation=[] if is_flat else list(grid.elevation_rows),
        scale=spec.scale or f"{default_scale:g} {length_unit}",
    )
    return decode_battle_map(encode(stored_spec), length_unit)
