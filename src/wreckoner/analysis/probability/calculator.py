"""The odds of one command, from an encounter's current state."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import fsum, sqrt
from typing import Any

import msgspec

from wreckoner.analysis import reports
from wreckoner.analysis.probability.aggregation import PathAggregator, UnitTotals
from wreckoner.analysis.probability.preset_choices import PresetChoices
from wreckoner.analysis.probability.weights import CRITICAL, HIT
from wreckoner.analysis.reports import Odds, UnitOdds
from wreckoner.analysis.simulation.options import parse_bounded_integer
from wreckoner.analysis.source import AnalysisSource, restore_source_state
from wreckoner.encounter import executor, spelling
from wreckoner.encounter.preset_victims import apply_preset_victims
from wreckoner.engine import blast
from wreckoner.engine.commands import BaseAttackCommand, Command, get_command_name
from wreckoner.engine.context import RuleContext
from wreckoner.engine.enumeration import branches
from wreckoner.engine.enumeration.budget import BudgetExceededError
from wreckoner.engine.enumeration.losses import LossRangeError
from wreckoner.engine.game import Plan
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import DESTROYED, DISABLED, Unit
from wreckoner.errors import Refusal
from wreckoner.validation.fields import get_fields
from wreckoner.validation.name_matching import normalize_name

DEFAULT_BUDGET, MAX_RUN_COUNT = 300_000, 100_000_000
MIN_SAMPLE_COUNT, MAX_SAMPLE_COUNT = 2_000, 40_000


def odds(
    source: AnalysisSource,
    command: Command | Mapping[str, Any],
    *,
    choose: Mapping[str, str] | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Odds:
    """Return the odds of `command`, given as for `Encounter.run`, without modifying `source`.

    The odds are exact, or sampled if enumeration is projected to exceed `budget` runs of the rule.
    """
    state = restore_source_state(source)
    game, budget = state.game, parse_bounded_integer("budget", budget, 0, MAX_RUN_COUNT)
    parsed_command = executor.parse_command(
        game, msgspec.to_builtins(command) if isinstance(command, Command) else command
    )
    if type(parsed_command) not in game.plans:
        raise Refusal(
            "command_without_odds",
            "{name:command} has no odds. In {game} these do: {supported:list}.",
            name=get_command_name(type(parsed_command)),
            game=game.id,
            supported=[get_command_name(command_type) for command_type in game.plans],
        )
    parsed_command, choose = apply_preset_victims(state, parsed_command, choose or {})
    spelling.check_choice_ids(state, choose)
    plan = game.plans[type(parsed_command)](state, parsed_command)
    named_units = list(
        dict.fromkeys([plan.target, *plan.bystanders, *_find_named_units(state, parsed_command)])
    )
    preset_choices = PresetChoices(choose)
    reported_count = (
        1 + len(plan.bystanders) if isinstance(parsed_command, BaseAttackCommand) else len(named_units)
    )
    bystanders = _find_units_matching_answers(state, choose.values())
    if reported_count == 1 and not choose:
        preset_choices.ignores_bystanders = True  # an explosion follows the target's last possible loss
    else:
        bystanders += blast.list_chain_victims(state, [*named_units, *bystanders])
    units = list(dict.fromkeys([*named_units, *bystanders]))
    # A blast can reach the other party, and a preset row applies only to the first that rolls.
    has_dependent_parts = (
        bystanders
        or any(blast.list_chain_victims(state, [unit]) for unit in named_units if plan.independent_plans)
        or any(preset_choices.has_preset_rows(state.get_tables(unit)) for unit in named_units)
    )

    def enumerate_plan(part: Plan[RuleContext], changed_units: list[Unit], count: int) -> PathAggregator:
        # A preset choice or a blast's other victims can read the exact damage.
        if game.create_point_pool and count == 1 and not choose:
            pool = game.create_point_pool(state, part.target, parsed_command)
            with suppress(LossRangeError):
                return PathAggregator(state, changed_units, 1, preset_choices).enumerate_paths(
                    part, budget, pool
                )
        return PathAggregator(state, changed_units, count, preset_choices).enumerate_paths(part, budget, None)

    try:
        if plan.independent_plans and not has_dependent_parts:
            aggregators = [enumerate_plan(part, [part.target], 1) for part in plan.independent_plans]
        else:
            aggregators = [enumerate_plan(plan, units, reported_count)]
    except BudgetExceededError:
        sample_count = min(max(budget, MIN_SAMPLE_COUNT), MAX_SAMPLE_COUNT)
        aggregator = PathAggregator(state, units, reported_count, preset_choices)
        return _add_intervals(_build_report([aggregator.sample_paths(plan, sample_count)]))
    return _build_report(aggregators)


def _find_named_units(state: EncounterState, command: Command) -> list[Unit]:
    values = [
        getattr(command, field.name)
        for field in get_fields(type(command))
        if field.role in ("actor", "target", "unit") and field.key != "also"  # the plan resolves `also`
    ]
    unit_names = [name for value in values for name in (value if isinstance(value, list) else [value])]
    return [state.find_unit(name, Unit) for name in unit_names if name]


def _find_units_matching_answers(state: EncounterState, answers: Iterable[str]) -> list[Unit]:
    """Return the units whose normalized name starts with a comma-separated name in `answers`."""
    names = tuple(
        normalize_name(name) for answer in answers for name in str(answer).split(",") if normalize_name(name)
    )
    return [unit for unit in state.units if normalize_name(unit.name).startswith(names)] if names else []


def _round_probability(probability: float) -> float:
    """Round off the floating-point error in `probability`, so that 1.0 and 0.45 are exact."""
    return min(1.0, float(f"{probability:.13g}"))


def _build_report(aggregators: list[PathAggregator]) -> Odds:
    target, *others = [
        _build_unit_odds(aggregator, totals)
        for aggregator in aggregators
        for totals in aggregator.unit_totals
    ]
    outcomes = aggregators[0].get_outcome_probabilities()
    return Odds(
        **msgspec.structs.asdict(target),
        method="exact",
        hit=_round_probability(outcomes.get(HIT, 0.0)),
        critical=_round_probability(outcomes.get(CRITICAL, 0.0)),
        others=others,
        assumptions=aggregators[0].preset_choices.format_assumptions(),
        runs=sum([aggregator.run_count for aggregator in aggregators]),
    )


def _build_unit_odds(aggregator: PathAggregator, totals: UnitTotals) -> UnitOdds:
    unit, damage, conditions = totals.unit, totals.damage, totals.conditions
    states: dict[str, float] = {}
    pilot_hurt = pilot_killed = 0.0
    for (_, state, is_pilot_hurt, is_pilot_killed, _), probability in totals.final_states.items():
        states[state] = states.get(state, 0.0) + probability
        pilot_hurt += probability if is_pilot_hurt else 0.0
        pilot_killed += probability if is_pilot_killed else 0.0
    outcomes = {
        name: probability
        for (unit_name, name), probability in aggregator.get_outcome_probabilities().items()
        if unit_name == unit.name and probability > 0
    }
    row_names = [
        branches.format_row_name(table, row)
        for table in aggregator.state.get_tables(unit).values()
        for row in table.rows
    ]
    mean_damage = fsum([points * probability for points, probability in damage.items()])
    return UnitOdds(
        unit=unit.name,
        mean_damage=float(f"{mean_damage:.13g}"),
        damage={points: _round_probability(damage[points]) for points in sorted(damage)},
        disabled=_round_probability(states.get(DISABLED, 0.0)),
        destroyed=_round_probability(states.get(DESTROYED, 0.0)),
        pilot_hurt=_round_probability(pilot_hurt),
        pilot_killed=_round_probability(pilot_killed),
        troubles={name: _round_probability(conditions[name]) for name in sorted(conditions)},
        outcomes={
            name: _round_probability(outcomes[name])
            for name in dict.fromkeys([*row_names, *outcomes])
            if name in outcomes
        },
    )


def _add_intervals(report: Odds) -> Odds:
    sample_count, mean = report.runs, report.mean_damage
    probability_fields = ("hit", "critical", "disabled", "destroyed", "pilot_hurt", "pilot_killed")
    report.method, report.margin = "sampled", reports.Z_SCORE_95 / 2 / sqrt(sample_count)
    report.intervals = {
        name: reports.compute_wilson_interval(getattr(report, name) * sample_count, sample_count)
        for name in probability_fields
    }
    half_width = reports.Z_SCORE_95 * sqrt(
        fsum(
            [probability * (damage_taken - mean) ** 2 for damage_taken, probability in report.damage.items()]
        )
        / sample_count
    )
    report.intervals["mean_damage"] = (mean - half_width, mean + half_width)
    return report
