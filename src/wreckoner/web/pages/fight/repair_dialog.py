"""The repair dialog: each unit's repair jobs, with the hours and cost for the skill entered."""

import json
from typing import Any

from nicegui import ui

from wreckoner.encounter.executor import get_command_type
from wreckoner.engine.clock import format_hours
from wreckoner.engine.commands import Command
from wreckoner.engine.game import Estimate
from wreckoner.engine.repair_estimate import JobEstimate, RepairEstimate, estimate_repairs
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal, ValidationError
from wreckoner.validation.fields import get_fields
from wreckoner.web.forms.form import Form
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, Modal, UiEvent, format_error, render_template
from wreckoner.web.ui.labels import FORCE_KEY, is_forceable

MAX_UNIT_COUNT = 30
_JOB_ROLES = ("target", "effect", "section", "repair_job")  # of the fields that a row's button fills in
_NOTICES_BY_OUTCOME = {
    "success": ("good", ""),
    "partial": ("warn", "Partly repaired. "),
    "failure": ("bad", "The repair failed. "),
}


def format_time_estimate(hours: Estimate) -> tuple[str, str]:
    """Format the expected repair time, with its range if the time depends on a roll."""
    if hours.low == hours.high:
        return format_hours(hours.mean), ""
    low = format_hours(hours.low)
    bounds = f"at least {low}" if hours.high is None else f"{low} to {format_hours(hours.high)}"
    return f"about {format_hours(hours.mean)}", bounds


def format_cost_estimate(credits: Estimate) -> tuple[str, str]:
    """Format the expected repair cost, with its range if the cost depends on a roll."""
    if credits.low == credits.high:
        return f"{credits.mean:,.0f} credits", ""
    low = f"{credits.low:,.0f}"
    bounds = f"at least {low}" if credits.high is None else f"{low} to {credits.high:,.0f}"
    return f"about {credits.mean:,.0f} credits", bounds


class RepairDialog:
    def __init__(self, selection: SelectionState) -> None:
        self._selection = selection
        self._are_options_valid = False
        self._forced_command: dict[str, Any] | None = None  # the last refused command, with `force` set
        repair_type = get_command_type(selection.session.game, "repair")
        job_keys = [field.key for field in get_fields(repair_type) if field.role in _JOB_ROLES]
        with ui.context.client.content, Modal("Repair bay") as self._modal, ui.element().classes("stack"):
            self._options_form: Form[Command] = Form(
                repair_type, {"target": "target"}, omit=[*job_keys, FORCE_KEY], on_change=self._handle_change
            )
            self._jobs_region = HtmlRegion(on_event=self._run_job)
            self._notice_region = HtmlRegion(on_event=self._run_job).classes("notices repair-notice")
            self._notice_region.props("role=alert")
        self._refresh_jobs()

    def _handle_change(self, options: Command | None) -> None:
        self._are_options_valid = options is not None
        self._show_notice("")
        self._refresh_jobs()

    def _estimate_jobs(self, unit: UnitStatus) -> RepairEstimate:
        """Return the jobs of `unit`, without hours or cost while the options are incomplete."""
        if self._are_options_valid:
            state = self._selection.get_state()
            return estimate_repairs(state, state.find_unit(unit.name, Unit), self._options_form.data)
        jobs = [
            JobEstimate(label=job.label, options=job.options, replace=job.replace) for job in unit.repairs
        ]
        return RepairEstimate(JobEstimate(label="Everything"), jobs)

    def _refresh_jobs(self) -> None:
        status = self._selection.status
        damaged_units = [unit for unit in status.units.values() if unit.repairs]
        damaged_units.sort(key=lambda unit: (unit.side != status.party, unit.name != self._selection.target))
        # The target is listed even if the limit would exclude it.
        listed_units = [
            unit
            for index, unit in enumerate(damaged_units)
            if index < MAX_UNIT_COUNT or unit.name == self._selection.target
        ]
        self._jobs_region.set_html(
            render_template(
                "pages/fight/repair_dialog.html",
                estimates=[(unit, self._estimate_jobs(unit)) for unit in listed_units],
                omitted_count=len(damaged_units) - len(listed_units),
                format_time=format_time_estimate,
                format_cost=format_cost_estimate,
                format_error=format_error,
            )
        )

    def _show_notice(self, text: str, tone: str = "", forced_command: dict[str, Any] | None = None) -> None:
        self._forced_command = forced_command
        values = {"text": text, "tone": tone, "can_force": forced_command is not None}
        self._notice_region.set_html(text and render_template("pages/fight/repair_notice.html", **values))

    def _build_command(self, event: UiEvent) -> dict[str, Any] | None:
        """Return the command of the clicked button, or None if the form has marked invalid options."""
        if event.action == "force":
            return self._forced_command
        if event.action == "replace":
            return {"command": "refit", "target": event.unit, "replace": event.value}
        try:
            self._options_form.get_value()
        except ValidationError:
            self._show_notice("Correct the marked fields above.", "bad")
            return None
        return {
            **self._options_form.data,
            **json.loads(event.options),
            "command": "repair",
            "target": event.unit,
        }

    async def _run_job(self, event: UiEvent) -> None:
        if (command := self._build_command(event)) is None:
            return
        try:
            result = await self._selection.run_command(command, event.version)
        except Refusal as refusal:
            forced_command = {**command, FORCE_KEY: True} if is_forceable(refusal) else None
            self._show_notice(format_error(refusal), "bad", forced_command)
        else:
            tone, prefix = _NOTICES_BY_OUTCOME[result.outcome or "success"]
            self._show_notice(prefix + result.summary, tone)
        if self._selection.status.question:
            self._modal.close()
        elif not self._modal.is_deleted:
            self._refresh_jobs()
