"""The Campaign page: the roster, the workshop, money and stores, the calendar and the next step."""

import asyncio
from collections.abc import Mapping
from typing import Any

import msgspec
from markupsafe import Markup
from nicegui import ui

from wreckoner.campaign import Campaign, CampaignResult, formatting
from wreckoner.campaign.commands import AddMembersCommand
from wreckoner.engine.commands import Command, get_command_help
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import Refusal
from wreckoner.formats.diagram import diagram_svg
from wreckoner.formats.sheets import SheetImportResult, read_sheets
from wreckoner.service.application import Application
from wreckoner.service.campaign_commands import COMMAND_TYPES, AdoptRequest, DebriefRequest, DeployRequest
from wreckoner.service.campaign_forecast import resolve_saved_sheets
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.sheet_repository import SheetRepository
from wreckoner.web.forms.controls import FieldOption, FieldOptions
from wreckoner.web.pages.campaign.command_dialog import CommandDialog
from wreckoner.web.pages.campaign.field_options import build_options, create_campaign_options_provider
from wreckoner.web.pages.campaign.plan_dialog import PlanDialog
from wreckoner.web.ui import BasePage, Dropzone, Files, UiEvent, download_file, render_template
from wreckoner.web.ui.base_page import Handler
from wreckoner.web.ui.labels import FORCE_KEY, format_help_text, get_command_title
from wreckoner.web.ui.subscriptions import subscribe_page

MAX_DIAGRAM_COUNT = 24  # later units of a roster have no diagram
LOG_PAGE_SIZE = 8
COMMANDS_WITH_DICE = ("advance", "heal", "effect-add")  # a preview would show other dice than the command
MONEY_KEYS = ("cost", "wage")  # fields that a campaign without money omits


class CampaignPage(BasePage):
    def __init__(self, application: Application, session: CampaignSession, debrief_id: str = "") -> None:
        """Create the page. If `debrief_id` is set, open the debrief form for that encounter id."""
        super().__init__()
        self.application, self.session = application, session
        self.sheets = SheetRepository(application.data_directory, session.game)
        self._log_entry_count = LOG_PAGE_SIZE
        handlers: dict[str, Handler] = {
            "run": self.run_command,
            "form": lambda event: self.open_form(event.command, _decode_options(event)),
            "deploy": self.open_deploy_form,
            "debrief": lambda event: self.open_debrief_form(DebriefRequest, event.id),
            "adopt": self.open_adopt_chooser,
            "plan": self.open_plan_form,
            "ledger": self.download_ledger,
            "earlier": self.extend_log,
        }
        self.regions = {"header": self.create_region(handlers).classes("stack")}
        with ui.element().classes("split campaign"):
            with ui.element().classes("stack campaign-main"):
                for name in ("roster", "workshop", "money"):
                    self.regions[name] = self.create_region(handlers)
                hint = "Choose or drop sheets, rosters or spreadsheets"
                Dropzone(self, "Add your own units", hint, self.upload_sheets)
            self.regions["calendar"] = self.create_region(handlers).classes("stack campaign-aside")
        subscribe_page(session, self.refresh_page)
        if debrief_id:
            ui.timer(0, lambda: self.run_handler(lambda: self._open_linked_debrief(debrief_id)), once=True)

    def render_page(self) -> None:
        session, status = self.session, self.session.status
        count = self._log_entry_count
        values = {
            "session": session,
            "status": status,
            "formatting": formatting,
            "open_fights": session.list_open_fights(),
            "encounters": session.find_encounters(status.fights),
            "get_diagram": self._get_diagram,
            "max_diagram_count": MAX_DIAGRAM_COUNT,
            "entries": session.get_cached(("log", count), lambda: session.file.log(last=count)),
            "entry_limit": count,
        }
        for name, region in self.regions.items():
            region.set_html(render_template(f"pages/campaign/{name}.html", **values))

    def _get_diagram(self, unit: UnitStatus) -> Markup:
        return self.session.get_cached(("diagram", unit.id), lambda: Markup(diagram_svg(unit)))

    def extend_log(self, _: UiEvent) -> None:
        self._log_entry_count *= 4

    async def download_ledger(self, _: UiEvent) -> None:
        download_file(
            await self.session.read_uncached(Campaign.export_ledger), f"{self.session.name} ledger", "csv"
        )

    async def run_command(self, event: UiEvent) -> None:
        command = {**_decode_options(event), "command": event.command}
        await self._report_result(await self.session.run_command(command, based_on=event.version))

    async def _report_result(self, result: CampaignResult) -> None:
        self.notice.show_message("\n".join([result.summary, *result.notes]))
        self.refresh_page()

    def _convert_command(self, command: Command) -> Command:
        if isinstance(command, AddMembersCommand):
            return msgspec.structs.replace(command, sheets=resolve_saved_sheets(self.sheets, command.sheets))
        return command

    def open_form(
        self,
        name: str,
        data: Mapping[str, Any],
        overrides: Mapping[str, FieldOptions] = {},
        omit: tuple[str, ...] = (),
        title: str = "",
    ) -> None:
        """Open the form of the command `name`. `overrides` maps field keys to custom options."""
        command_type, label = COMMAND_TYPES[name], get_command_title(name)
        self.sheets.load_sheets()  # Refuses an unreadable file before the dialog opens.
        CommandDialog(
            self.session,
            command_type,
            data,
            title=title or label,
            help=format_help_text(get_command_help(command_type)[0]),
            submit_label=label,
            omit=(*omit, *self._get_omitted_keys()),
            options_provider=create_campaign_options_provider(self.session, self.sheets, overrides),
            to_command=self._convert_command,
            on_done=self._open_deployed_fight if command_type is DeployRequest else self._report_result,
            has_preview=name not in COMMANDS_WITH_DICE,
        )

    async def upload_sheets(self, files: Files) -> None:
        imported, state = SheetImportResult(), self.session.read_rule_state()
        for name, data in files:
            imported.merge(await asyncio.to_thread(read_sheets, name, data, state.game.id, state))
        CommandDialog(
            self.session,
            AddMembersCommand,
            {"sheets": [sheet.name for sheet in imported]},
            title=get_command_title("add"),
            help=" ".join(imported.warnings),
            submit_label=get_command_title("add"),
            omit=("sheets", *self._get_omitted_keys()),
            options_provider=create_campaign_options_provider(self.session, self.sheets, {}),
            to_command=lambda command: msgspec.structs.replace(command, sheets=list(imported)),
            on_done=self._report_result,
        )

    def _get_omitted_keys(self) -> tuple[str, ...]:
        return FORCE_KEY, *(MONEY_KEYS if self.session.status.credits is None else ())

    def open_plan_form(self, _: UiEvent) -> None:
        provider = create_campaign_options_provider(self.session, self.sheets, {})
        PlanDialog(self.session, self.sheets, provider, self._report_result)

    def open_deploy_form(self, _: UiEvent) -> None:
        status = self.session.status
        options, ready_names = [], []
        for name, entry in status.roster.items():
            if not entry.fight_id:
                state = "enemy" if name in status.enemies else entry.availability
                options.append(FieldOption(name, name if state == "ready" else f"{name} ({state})"))
                ready_names += [name] if state == "ready" else []
        data = {"name": self.session.next_fight_name, "units": ready_names}
        help = "Next comes the hangar, where you add the opposition."
        self.open_form("deploy", data, {"units": FieldOptions(options, help=help)})

    async def _open_deployed_fight(self, result: CampaignResult) -> None:
        assert result.fight is not None
        with self.root:
            for entry in self.session.find_encounters([result.fight]).values():
                ui.navigate.to(f"/hangar/{entry.id}")

    async def _open_linked_debrief(self, encounter_id: str) -> None:
        ui.navigate.history.replace(f"/campaign/{self.session.id}")  # so that a reload does not reopen it
        await self.open_debrief_form(DebriefRequest, encounter_id)

    async def open_debrief_form(
        self, request_type: type[DebriefRequest | AdoptRequest], encounter_id: str
    ) -> None:
        encounter = self.application.encounters.open_session(encounter_id)
        report = (await self.session.run_command(request_type(encounter=encounter_id), preview=True)).debrief
        assert report is not None
        overrides = {
            "salvage": build_options(report.salvage_options, help="Enemy machines that the party takes."),
            "keep": build_options(report.keep_options, help="Enemies who may return, and allies who join."),
        }
        name = "adopt" if request_type is AdoptRequest else "debrief"
        omit = ("encounter", *(key for key, options in overrides.items() if not options.options))
        title = f"{get_command_title(name)}: {encounter.name}"
        self.open_form(name, {"encounter": encounter_id}, overrides, omit, title)

    async def open_adopt_chooser(self, _: UiEvent) -> None:
        session = self.session
        known_ids = {entry.id for entry in session.find_encounters(session.status.fights).values()}
        summaries = [
            summary
            for summary in await asyncio.to_thread(self.application.encounters.list_summaries)
            if summary.rules == session.game.id and summary.units and summary.id not in known_ids
        ]
        if not summaries:
            raise Refusal(
                "nothing_to_adopt", "No other saved encounter of {game} has units.", game=session.game.title
            )

        async def choose_encounter(event: UiEvent) -> None:
            await self.open_debrief_form(AdoptRequest, event.id)
            modal.close()

        handlers = {"choose": choose_encounter}
        modal, _body = self.open_dialog(
            "Adopt an encounter", handlers, "pages/campaign/adopt.html", summaries=summaries
        )


def _decode_options(event: UiEvent) -> dict[str, Any]:
    return msgspec.json.decode(event.options, type=dict[str, Any])
