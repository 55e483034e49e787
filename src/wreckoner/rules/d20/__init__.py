"""Damaging Mecha, from a 2d10 edition of the d20 Mecha SRD."""

from pathlib import Path

from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import (
    DemoUnitGroup,
    Game,
    PeopleRules,
    bind_command,
    collect_effect_types,
    collect_message_templates,
)
from wreckoner.engine.map_rules import MapRules
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import (
    coasting,
    collision,
    criticals,
    effect_types,
    embarkation,
    end_of_round,
    fire,
    flooding,
    message_templates,
    movement,
    odds_model,
    piloting,
    plans,
    policy,
    refit,
    repair,
    rulings,
    state_transitions,
    tactics,
)
from wreckoner.rules.d20.commands import (
    AttackCommand,
    CalculateCollisionCommand,
    CollideCommand,
    ExtinguishCommand,
    HitCommand,
    ManoeuvreCommand,
    RaiseCommand,
    RamCommand,
    RefitCommand,
    RepairCommand,
    StandCommand,
    TakeoverCommand,
)
from wreckoner.rules.d20.import_vocabulary import VOCABULARY
from wreckoner.rules.d20.record_sheet import build_record_details
from wreckoner.rules.d20.sheet import MechaSheet, MechaState
from wreckoner.rules.d20.status import build_status
from wreckoner.rules.d20.unit import Mecha
from wreckoner.rules.d20.workshop import WORKSHOP_RULES

GAME: Game[Mecha, MechaSheet, int, EncounterState, RuleContext] = Game(
    id="d20",
    title="d20 Mecha damage",
    resource_directory=Path(__file__).parent,
    round_seconds=6,
    sheet_type=MechaSheet,
    unit_state_type=MechaState,
    create_unit=Mecha,
    build_status=build_status,
    build_record_details=build_record_details,
    rulings=rulings.RULINGS,
    settings=(rulings.DEPTH,),
    stat_labels=effect_types.STAT_LABELS,
    effect_types=collect_effect_types(effect_types),
    table_effects=criticals.TABLE_EFFECTS,
    choice_ids=(
        "ability",
        "bystanders",
        "dive",
        "explode",
        "minutes",
        "space",
        "special",
        "steer",
        "transfer",
        "waive",
    ),
    message_templates=collect_message_templates(message_templates),
    plans=(
        bind_command(AttackCommand, plans.plan_attack)
        | bind_command(HitCommand, plans.plan_hit)
        | bind_command(CollideCommand, plans.plan_collide)
        | bind_command(RamCommand, plans.plan_ram)
    ),
    commands=(
        bind_command(ExtinguishCommand, fire.extinguish_fire)
        | bind_command(ManoeuvreCommand, piloting.attempt_manoeuvre)
        | bind_command(StandCommand, piloting.handle_stand_command)
        | bind_command(TakeoverCommand, piloting.handle_takeover)
        | bind_command(RaiseCommand, flooding.raise_unit)
        | bind_command(RepairCommand, repair.repair_unit)
        | bind_command(RefitCommand, refit.refit_unit)
    ),
    calculators=(bind_command(CalculateCollisionCommand, collision.calculate_collision)),
    demo_units=(
        DemoUnitGroup("Bastion", "Harbour Guard"),
        DemoUnitGroup("Kestrel", "Harbour Guard"),
        DemoUnitGroup("Jackal", "Reavers", 2),
        DemoUnitGroup("Tick", "Reavers"),
    ),
    create_point_pool=odds_model.create_point_pool,
    vocabulary=VOCABULARY,
    select_best_weapons=tactics.select_best_weapons,
    attack_automatically=tactics.attack_automatically,
    policy=policy.Policy(),
    estimate_repair_cost=repair.estimate_repair_cost,
    estimate_repair=repair.estimate_repair,
    workshop=WORKSHOP_RULES,
    people=PeopleRules(
        get_hit_points=embarkation.get_occupant_hit_points,
        set_hit_points=embarkation.set_occupant_hit_points,
        create_person_sheet=embarkation.create_person_sheet,
        leave_machine=embarkation.leave_machine,
        enter_machine=embarkation.enter_machine,
        release_craft=embarkation.release_craft,
    ),
    map_rules=MapRules(
        length_unit="ft",
        default_scale=movement.HEX_FT,
        list_mobilities=movement.list_mobilities,
        on_move=movement.update_speed,
        on_turn_end=movement.allow_turn_if_blocked,
        get_altitude=movement.get_altitude,
        is_airborne=movement.is_airborne,
        get_coming_path=coasting.predict_coasting_path,
        get_explosion_radius=movement.get_explosion_radius,
    ),
    list_hazards=end_of_round.list_hazards,
    has_ongoing_effects=end_of_round.has_ongoing_effects,
    end_round=end_of_round.end_round,
    on_effect_expired=end_of_round.on_effect_expired,
    on_unit_edited=state_transitions.reconcile_effects,
)
