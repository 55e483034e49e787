"""Mecha house rules for Stars Without Number."""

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
from wreckoner.rules.swn import (
    criticals,
    effect_types,
    foundry,
    life_support,
    message_templates,
    movement,
    occupants,
    odds_model,
    plans,
    policy,
    refit,
    repair,
    rulings,
    tactics,
)
from wreckoner.rules.swn.commands import AttackCommand, HitCommand, RefitCommand, RepairCommand
from wreckoner.rules.swn.import_vocabulary import VOCABULARY
from wreckoner.rules.swn.record_sheet import build_record_details
from wreckoner.rules.swn.sheet import MechSheet, MechState
from wreckoner.rules.swn.stats import HEX_METRES, DamageSpec
from wreckoner.rules.swn.status import build_status
from wreckoner.rules.swn.unit import Mech
from wreckoner.rules.swn.workshop import WORKSHOP_RULES

GAME: Game[Mech, MechSheet, DamageSpec, EncounterState, RuleContext] = Game(
    id="swn",
    title="Stars Without Number mecha",
    resource_directory=Path(__file__).parent,
    round_seconds=6,
    sheet_type=MechSheet,
    unit_state_type=MechState,
    create_unit=Mech,
    build_status=build_status,
    build_record_details=build_record_details,
    rulings=rulings.RULINGS,
    settings=(rulings.HOSTILE,),
    stat_labels=effect_types.STAT_LABELS,
    effect_types=collect_effect_types(effect_types),
    table_effects=criticals.TABLE_EFFECTS,
    choice_ids=("system",),
    message_templates=collect_message_templates(message_templates),
    plans=(bind_command(AttackCommand, plans.plan_attack) | bind_command(HitCommand, plans.plan_hit)),
    commands=(bind_command(RepairCommand, repair.repair_unit) | bind_command(RefitCommand, refit.refit_unit)),
    demo_units=(
        DemoUnitGroup("Halberd", "Wardens"),
        DemoUnitGroup("Wasp", "Wardens"),
        DemoUnitGroup("Raider", "Raiders", 2),
    ),
    create_point_pool=odds_model.create_point_pool,
    vocabulary=VOCABULARY,
    select_best_weapons=tactics.select_best_weapons,
    attack_automatically=tactics.attack_automatically,
    policy=policy.Policy(),
    estimate_repair_cost=repair.estimate_repair_cost,
    list_hazards=life_support.list_hazards,
    harm_setting=rulings.HOSTILE.name,
    has_ongoing_effects=life_support.has_ongoing_effects,
    end_round=life_support.end_round,
    on_unit_edited=life_support.refill_suit_air,
    estimate_repair=repair.estimate_repair,
    map_rules=MapRules(
        length_unit="m",
        default_scale=HEX_METRES,
        list_mobilities=movement.list_mobilities,
        shares_sight=movement.can_share_sight,
    ),
    workshop=WORKSHOP_RULES,
    people=occupants.PEOPLE_RULES,
    convert_foundry_actor=foundry.convert_foundry_actor,
)
