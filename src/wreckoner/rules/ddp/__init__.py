"""Vehicle and mecha combat in the Palladium style, with sections and two scales of damage."""

from pathlib import Path

from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import (
    DemoUnitGroup,
    Game,
    bind_command,
    collect_effect_types,
    collect_message_templates,
)
from wreckoner.engine.map_rules import MapRules
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import (
    criticals,
    damage,
    effect_types,
    life_support,
    message_templates,
    movement,
    odds_model,
    people,
    plans,
    policy,
    power,
    refit,
    repair,
    rulings,
    scales,
    tactics,
)
from wreckoner.rules.ddp.commands import (
    AttackCommand,
    CalculateCollisionCommand,
    CalculateDropCommand,
    CollideCommand,
    DropCommand,
    HitCommand,
    RamCommand,
    RefitCommand,
    RepairCommand,
)
from wreckoner.rules.ddp.damage import DamageSpec
from wreckoner.rules.ddp.import_vocabulary import VOCABULARY
from wreckoner.rules.ddp.plans import calculate_collision, calculate_drop, plan_collide, plan_drop
from wreckoner.rules.ddp.record_sheet import build_record_details
from wreckoner.rules.ddp.sheet import MachineSheet, MachineState
from wreckoner.rules.ddp.status import build_status
from wreckoner.rules.ddp.unit import Machine
from wreckoner.rules.ddp.workshop import WORKSHOP_RULES

GAME: Game[Machine, MachineSheet, DamageSpec, EncounterState, RuleContext] = Game(
    id="ddp",
    title="Palladium-style vehicles and mecha",
    resource_directory=Path(__file__).parent,
    round_seconds=15,
    sheet_type=MachineSheet,
    unit_state_type=MachineState,
    create_unit=Machine,
    build_status=build_status,
    build_record_details=build_record_details,
    rulings=rulings.RULINGS,
    settings=rulings.SETTINGS,
    stat_labels=effect_types.STAT_LABELS,
    effect_types=collect_effect_types(effect_types),
    table_effects=criticals.TABLE_EFFECTS,
    choice_ids=("bystanders", "defend", "victim", "blast-dodge"),
    message_templates=collect_message_templates(message_templates),
    plans=(
        bind_command(AttackCommand, plans.plan_attack)
        | bind_command(HitCommand, plans.plan_hit)
        | bind_command(CollideCommand, plan_collide)
        | bind_command(RamCommand, plans.plan_ram)
        | bind_command(DropCommand, plan_drop)
    ),
    commands=(bind_command(RepairCommand, repair.repair_unit) | bind_command(RefitCommand, refit.refit_unit)),
    calculators=(
        bind_command(CalculateCollisionCommand, calculate_collision)
        | bind_command(CalculateDropCommand, calculate_drop)
    ),
    demo_units=(
        DemoUnitGroup("Rampart", "Garrison"),
        DemoUnitGroup("Kestrel", "Garrison"),
        DemoUnitGroup("Strider", "Raiders"),
        DemoUnitGroup("Deacon", "Raiders"),
    ),
    create_point_pool=odds_model.create_point_pool,
    vocabulary=VOCABULARY,
    select_best_weapons=tactics.select_best_weapons,
    attack_automatically=tactics.attack_automatically,
    policy=policy.Policy(),
    estimate_repair_cost=repair.estimate_repair_cost,
    harm_setting=rulings.HOSTILE.name,
    has_ongoing_effects=life_support.is_pilot_suffocating,
    end_round=life_support.apply_suffocation_damage,
    list_hazards=life_support.list_hazards,
    estimate_repair=repair.estimate_repair,
    map_rules=MapRules(
        length_unit="ft",
        default_scale=movement.HEX_FT,
        list_mobilities=movement.list_mobilities,
        on_move=movement.update_speed,
        on_turn_end=movement.stop_if_unmoved,
        is_airborne=movement.is_airborne,
        get_explosion_radius=power.get_explosion_radius,
    ),
    workshop=WORKSHOP_RULES,
    people=people.PEOPLE_RULES,
    convert_scale=scales.convert_amount,
    on_unit_edited=damage.reconcile_effects,
)
