"""The dialog that plans repairs for a deadline, and simulates the fight that follows."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from wreckoner.campaign import CampaignResult
from wreckoner.campaign.commands import PlanCommand
from wreckoner.campaign.records import PARTY_SIDE
from wreckoner.errors import Refusal
from wreckoner.service.campaign_forecast import ForecastRequest, simulate_forecast
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.web.forms.controls import OptionsProvider
from wreckoner.web.pages.campaign.command_dialog import CommandDialog
from wreckoner.web.ui import HtmlRegion, UiEvent, format_error, render_template
lazy from wreckoner.analysis.reports import format_percent

SCENARIOS = {"With this plan": True, "With the present queues": False}  # the values of `use_plan`


class PlanDialog(CommandDialog[ForecastRequest]):
    _forecast_region: HtmlRegion | None = None

    def __init__(
        self,
        session: CampaignSession,
        sheets: SheetRepository,
        options_provider: OptionsProvider,
        on_done: Callable[[CampaignResult], Awaitable[None]],
    ) -> None:
        super().__init__(
            session,
            ForecastRequest,
            {"deadline": "1 day", "against": list(session.status.enemies)},
            title="Plan for a deadline",
            help="The order of repairs that has the most fighting strength ready in time.",
            submit_label="Queue this plan",
            omit=("use_plan",),
            options_provider=options_provider,
            to_command=lambda request: PlanCommand(deadline=request.deadline, apply=True),
            on_done=on_done,
        )
        self._sheets = sheets
        with self.body:
            self._forecast_region = HtmlRegion(on_event=self._simulate_fight).classes("command-preview")
        self._render_forecast()

    def handle_input(self, value: ForecastRequest | None) -> None:
        super().handle_input(value)
        self._render_forecast()

    def _render_forecast(
        self, rows: Sequence[tuple[str, str]] = (), error: str = "", is_running: bool = False
    ) -> None:
        if self._forecast_region is not None and not self.modal.is_deleted:
            self._forecast_region.set_html(
                render_template("pages/campaign/forecast.html", rows=rows, error=error, is_running=is_running)
            )

    async def _simulate_fight(self, _: UiEvent) -> None:
        rows: list[tuple[str, str]] = []
        error, input_count = "", self._input_count
        try:
            request = self.form.get_value()
            if not request.against:
                raise Refusal("no_opponents", "Tick the opponents under {against:field}.")
            self._render_forecast(is_running=True)
            for label, use_plan in SCENARIOS.items():
                report = await simulate_forecast(
                    self._session, self._sheets, replace(request, use_plan=use_plan)
                )
                low, high = map(format_percent, report.intervals[PARTY_SIDE])
                rows.append(
                    (label, f"the party wins {format_percent(report.wins[PARTY_SIDE])} ({low} to {high})")
                )
        except Refusal as refusal:
            error = format_error(refusal)
        if input_count == self._input_count:
            self._render_forecast(rows, error)
