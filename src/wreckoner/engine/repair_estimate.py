"""Estimates the hours and credits of a repair, without rolling dice or mutating state."""

from collections.abc import Mapping
from typing import Any

import msgspec

from wreckoner.engine.commands import BaseRepairCommand
from wreckoner.engine.game import Estimate
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Message, Refusal
from wreckoner.validation.structs import parse_struct


class JobEstimate(msgspec.Struct, kw_only=True):
    """One row of a repair estimate. `hours` is None if `repair` would refuse the job or cannot do it."""

    label: str
    options: dict[str, str | int] = {}  # the fields of the `repair` command that select this job
    hours: Estimate | None = None
    credits: Estimate | None = None  # also None in a game without prices
    refusal: Message | None = None  # why `repair` would refuse it with this skill and facility
    replace: str = ""  # the `replace` field of the `refit` command, for a part that is past repair


class RepairEstimate(msgspec.Struct):
    total: JobEstimate  # one `repair` command without a job's options
    jobs: list[JobEstimate]


def estimate_repairs(state: EncounterState, unit: Unit, fields: Mapping[str, Any]) -> RepairEstimate:
    """Estimate the repairs of `unit`. `fields` holds `repair` command arguments, such as `skill`."""
    game = state.game
    command_type = next(command for command in game.commands if issubclass(command, BaseRepairCommand))

    def estimate_job(label: str, options: dict[str, str | int]) -> JobEstimate:
        command = parse_struct(command_type, {**fields, **options, "target": unit.name})
        try:
            cost = game.estimate_repair(state, command)
        except Refusal as refusal:
            return JobEstimate(label=label, options=options, refusal=refusal.message)
        return JobEstimate(label=label, options=options, hours=cost.hours, credits=cost.credits)

    jobs = [
        estimate_job(job.label, job.options)
        if job.possible
        else JobEstimate(label=job.label, replace=job.replace)
        for job in game.build_status(state, unit).repairs
    ]
    return RepairEstimate(estimate_job("Everything", {}), jobs)
