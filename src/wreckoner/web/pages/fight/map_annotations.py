"""Builds the map's scene for the GM: reach, line of sight, blast templates, and the paths of wrecks."""

from wreckoner.analysis.positions import DamageDirection, PositionRatings
from wreckoner.encounter import map_models
from wreckoner.engine.status import UnitStatus
from wreckoner.geometry.hexes import get_distance, parse_hex
from wreckoner.web.components.map_scene import HeatMapLayer, MapArea, MapLine, MapScene
from wreckoner.web.pages.fight.selection import SelectionState

MAX_OTHER_TEMPLATE_COUNT = 8  # the nearest enemies, besides the target, that show a blast when hovered
MAX_LISTED_VICTIM_COUNT = 4


def format_measurement(line: map_models.Measurement) -> str:
    distance = f"{line.distance:,} {line.length_unit}"
    if not line.line_of_sight:
        return f"{distance} · no line of sight"
    return f"{distance} · {f'cover {line.cover}' if line.cover else 'no cover'} · {line.arc}"


def build_scene(selection: SelectionState) -> MapScene:
    scene = MapScene(can_place=not selection.status.question)
    _add_wreck_paths(scene, selection)
    if (attacker := selection.get_unit(selection.attacker)) is None:
        return scene
    scene.selected, scene.origin, scene.facing = attacker.name, attacker.position or "", attacker.facing or ""
    if attacker.position and scene.can_place:
        scene.set_reach(selection.get_reach())
        scene.can_turn = True
    if line := selection.measure_attack():
        scene.target_hex = line.end
        hexes, label = [line.start, line.end], format_measurement(line)
        scene.lines.append(MapLine("sight" if line.line_of_sight else "blocked", hexes, label))
        if line.blocking_hex:
            scene.areas.append(MapArea(style="obstacle", hexes=[line.blocking_hex]))
        _add_blast_templates(scene, selection, attacker)
    for index, offer in enumerate(selection.list_approach_offers()):
        scene.areas.append(
            MapArea(style="route", hexes=offer.path, is_shown=False, triggers=[f"approach:{index}"])
        )
    return scene


def _add_wreck_paths(scene: MapScene, selection: SelectionState) -> None:
    tokens = selection.session.get_cached("tokens", lambda: map_models.list_tokens(selection.get_state()))
    for token in tokens:
        if (path := token.coming_path) and (path.hexes or path.obstacle_hex):
            label = "collides" if path.obstacle_hex else "leaves the map" if path.leaves_map else "coasts"
            hexes = [token.position, *path.hexes, *filter(None, [path.obstacle_hex])]
            scene.lines.append(MapLine("wreck", hexes, label))
            if path.obstacle_hex:
                scene.areas.append(MapArea(style="obstacle", hexes=[path.obstacle_hex]))


def _add_blast_templates(scene: MapScene, selection: SelectionState, attacker: UnitStatus) -> None:
    """Add a template on the target for each blast weapon, and the largest one on other enemies."""
    radii = {
        name: weapon.blast for name, weapon in attacker.weapons.items() if weapon.blast and weapon.usable
    }
    if not radii:
        return
    units, max_radius, origin = selection.status.units, max(radii.values()), parse_hex(scene.origin)
    for radius in set(radii.values()):
        triggers = [f"weapon:{name}" for name in radii if radii[name] == radius]
        triggers += [f"unit:{selection.target}"] * (radius == max_radius)
        scene.areas.append(
            _build_template(selection, selection.target, radius, triggers, radius == max_radius)
        )
    distances = {
        name: get_distance(origin, parse_hex(position))
        for name in selection.list_enemies()
        if (position := units[name].position) and name != selection.target
    }
    for name in sorted(distances, key=distances.__getitem__)[:MAX_OTHER_TEMPLATE_COUNT]:
        scene.areas.append(_build_template(selection, name, max_radius, [f"unit:{name}"], False))


def _build_template(
    selection: SelectionState, center: str, radius: int, triggers: list[str], is_shown: bool
) -> MapArea:
    blast, units = selection.get_blast(center, radius), selection.status.units
    victims = blast.victims
    if center == selection.target and selection.blast_victims is not None:
        victims = selection.blast_victims
    names = ", ".join(victims[:MAX_LISTED_VICTIM_COUNT])
    if len(victims) > MAX_LISTED_VICTIM_COUNT:
        names += f" and {len(victims) - MAX_LISTED_VICTIM_COUNT} more"
    return MapArea(
        style="blast",
        hexes=blast.hexes,
        marked_hexes=[position for name in victims if name in units and (position := units[name].position)],
        is_shown=is_shown,
        triggers=triggers,
        label=f"The blast also catches {names}" if names else "The blast catches nobody else",
        label_hex=blast.center,
    )


def build_heat_map_layer(ratings: PositionRatings, direction: DamageDirection) -> HeatMapLayer:
    values = [value for value in ratings.damage.values() if value]
    note = "damage to {}" if direction == "dealt" else "damage taken, most from {}"
    return HeatMapLayer(
        kind=direction,
        values=ratings.damage,
        notes={hex_name: note.format(name) for hex_name, name in ratings.enemies.items()},
        low=min(values, default=0),
        high=max(values, default=0),
        best=ratings.best_hex,
    )
