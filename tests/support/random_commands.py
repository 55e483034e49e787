"""Generates random commands for any game from the commands' field metadata."""

from msgspec import inspect

from wreckoner import Encounter, Refusal, rules
from wreckoner.encounter.handlers.unit_edits import list_editable_fields
from wreckoner.engine import resources
from wreckoner.engine.commands import get_command_name
from wreckoner.validation.fields import get_fields, unwrap_type

# Every game with its defaults, and with each other value of each ruling.
SETUPS = [
    (id, rulings)
    for id in rules.list_game_ids()
    for rulings in [{}] + [{r.id: v} for r in rules.load_game(id).rulings for v in r.values if v != r.default]
]
SETUP_IDS = [" ".join([id, *(f"{k}={v}" for k, v in rulings.items())]) for id, rulings in SETUPS]


def create_all_samples_encounter(game_id, rulings=None, path=None, seed=1):
    """Return an encounter with every sample, split between two sides."""
    encounter = Encounter.new(game_id, path, rulings=rulings, seed=seed)
    names = list(resources.load_samples(encounter.game))
    encounter.add(*names[::2], side="Red")
    encounter.add(*names[1::2], side="Blue")
    return encounter


def run_random_commands(encounter, rng, step_count, **input_options):
    """Run `step_count` random commands and yield each result. Assert that a refusal changes nothing."""
    for _ in range(step_count):
        before = encounter.get_snapshot(), encounter.version
        name, fields = generate_random_command(encounter.world(), rng)
        try:
            result = encounter.do(name, **fields, **input_options)
        except Refusal:
            assert (encounter.get_snapshot(), encounter.version) == before
        else:
            yield result


def generate_random_command(state, rng):
    game, unit = state.game, rng.choice(state.units)
    if rng.random() < 0.7:
        command = rng.choice([*game.plans, *game.plans, *game.commands])
        actor = rng.choice(state.units)
        fields = [field for field in get_fields(command) if field.required or rng.random() < 0.3]
        return get_command_name(command), {
            f.key: _generate_value(f.type, f.role, rng, actor, unit) for f in fields
        }
    editable_field, effect_type = (
        rng.choice(list_editable_fields(unit)),
        rng.choice(list(game.effect_types.values())),
    )
    setting = (
        rng.choice(editable_field.options)
        if editable_field.options
        else rng.choice([editable_field.value, rng.randint(0, 40)])
    )
    part = rng.choice(unit.get_part_names(effect_type.part_type) or [""]) if effect_type.part_type else ""
    duration = rng.choice(["", "2 rounds", "1 action"])
    return rng.choice(
        [
            *[("next", {})] * 3,
            ("wait", {"time": rng.choice(["1 round", "3 rounds", "2 minutes"])}),
            ("initiative", {}),
            ("escape", {"target": unit.name}),
            (
                "board",
                {
                    "person": rng.choice([u for u in state.units if u.is_person] or [unit]).name,
                    "target": unit.name,
                },
            ),
            ("heal", {"target": unit.name, "amount": "1d6"}),
            ("set", {"target": unit.name, "values": {editable_field.name: str(setting)}}),
            ("effect-add", {"target": unit.name, "name": effect_type.id, "on": part, "for": duration}),
            ("effect-clear", {"target": unit.name, "effect": rng.randint(1, 3)}),
            ("scene", {"values": dict.fromkeys(state.scene, "1")}),
        ]
    )


def _generate_value(type_info, role, rng, actor, target):
    match type_info:
        case inspect.ListType():
            return [
                _generate_value(unwrap_type(type_info.item_type), role, rng, actor, target)
                for _ in range(type_info.min_length or 1)
            ]
        case inspect.BoolType():
            return rng.random() < 0.8
        case inspect.LiteralType():
            return rng.choice(type_info.values)
        case inspect.IntType() | inspect.FloatType():
            return rng.choice([1, 2, 4, 30, 300])
    values_by_role = {
        "actor": [actor.name],
        "target": [target.name],
        "unit": [actor.name],
        "dice": ["9", "4d10", "2d6x10"],
    }
    names = values_by_role.get(role) or (actor if role == "weapon" else target).get_part_names(role)
    return rng.choice(names) if names else None
