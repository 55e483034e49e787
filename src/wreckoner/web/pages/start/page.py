"""The start page and its event handlers."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from nicegui import ui

from wreckoner import rules
from wreckoner.campaign import Campaign
from wreckoner.encounter import Encounter
from wreckoner.engine.clock import format_count
from wreckoner.engine.game import Game
from wreckoner.engine.resources import load_samples, load_tables
from wreckoner.errors import Refusal, ValidationError, format_name_list
from wreckoner.service.application import Application
from wreckoner.service.campaign_repository import CAMPAIGN_FILES, CampaignSummary
from wreckoner.service.file_repository import MAX_UPLOAD_BYTES, validate_name
from wreckoner.web.components.unit_card import SheetPreview, build_preview
from wreckoner.web.pages.start.saved_files import SavedFileList, format_date
from wreckoner.web.ui import BasePage, Dropzone, Files, UiEvent, render_template
from wreckoner.web.ui.base_page import Handler

DEFAULT_CAMPAIGN_NAME = "Our campaign"


class StartPage(BasePage):
    def __init__(self, application: Application) -> None:
        super().__init__()
        self.application = application
        self.games_region = self.create_region(
            {
                "demo": self.open_demo,
                "new": self.open_create_dialog,
                "campaign-demo": self.open_campaign_demo,
                "new-campaign": self.open_campaign_dialog,
            }
        ).classes("stack start-top")
        self.campaigns = SavedFileList(self, application.campaigns)
        self.encounters = SavedFileList(self, application.encounters, {"adopt": self.adopt_encounter})
        suffixes = f"{application.encounters.kind.suffix} or {application.campaigns.kind.suffix}"
        hint = f"Choose or drop a {suffixes} file, from a download or the command line"
        Dropzone(self, "Upload an encounter or a campaign", hint, self.upload_files, MAX_UPLOAD_BYTES)

    def render_page(self) -> None:
        latest_summary = max(
            (
                s
                for saved in (self.encounters, self.campaigns)
                for s in saved.summaries.values()
                if not s.error
            ),
            key=lambda summary: summary.modified,
            default=None,
        )
        self.games_region.set_html(
            render_template(
                "pages/start/games.html",
                game_cards=build_game_cards(),
                latest_summary=latest_summary,
                latest_section="campaign" if isinstance(latest_summary, CampaignSummary) else "fight",
            )
        )
        self.campaigns.render_list()
        self.encounters.render_list()

    async def open_campaign_demo(self, event: UiEvent) -> None:
        session = await asyncio.to_thread(self.application.campaigns.get_or_create_demo, event.rules)
        ui.navigate.to(f"/campaign/{session.id}")

    def open_demo(self, event: UiEvent) -> None:
        ui.navigate.to(f"/fight/{self.application.encounters.get_or_create_demo(event.rules).id}")

    def open_create_dialog(self, event: UiEvent) -> None:
        def create_encounter(fields: dict[str, str], rulings: dict[str, str]) -> None:
            encounter = Encounter.new(event.rules, rulings=rulings)
            ui.navigate.to(f"/hangar/{self.application.encounters.save_file(fields['name'], encounter).id}")

        self._open_rulings_dialog(
            event.rules, f"Encounter of {format_date(datetime.now())}", create_encounter
        )

    def open_campaign_dialog(self, event: UiEvent) -> None:
        def create_campaign(fields: dict[str, str], rulings: dict[str, str]) -> None:
            campaign = _create_campaign(event.rules, fields, rulings)
            ui.navigate.to(f"/campaign/{self.application.campaigns.save_file(fields['name'], campaign).id}")

        self._open_rulings_dialog(event.rules, DEFAULT_CAMPAIGN_NAME, create_campaign, is_campaign=True)

    def adopt_encounter(self, event: UiEvent) -> None:
        """Open the encounter's campaign, or else a dialog that creates a campaign from its party."""
        application, encounter = self.application, self.application.encounters.open_session(event.id)
        if campaign_id := application.campaigns.find_campaign_id(encounter):
            ui.navigate.to(f"/campaign/{campaign_id}")
            return

        def create_campaign(event: UiEvent) -> None:
            campaign = _create_campaign(encounter.game.id, event.fields, {})
            campaign.adopt(encounter.encounter)
            session = application.campaigns.save_file(event.fields["name"], campaign)
            ui.navigate.to(f"/campaign/{session.id}")

        self.open_dialog(
            f"A campaign from {encounter.name}",
            {"create": create_campaign},
            "pages/start/new.html",
            help="The party joins it with its damage, kills and rules.",
            name=DEFAULT_CAMPAIGN_NAME,
            is_campaign=True,
            game=None,
        )

    def _open_rulings_dialog(
        self,
        game_id: str,
        name: str,
        on_create: Callable[[dict[str, str], dict[str, str]], None],
        is_campaign: bool = False,
    ) -> None:
        """Open the rulings dialog. `on_create` receives the form's fields and the selected rulings."""
        game = rules.load_game(game_id)
        values = {ruling.id: ruling.default for ruling in game.rulings}
        defaults = dict(values)
        template_values: dict[str, Any] = {
            "game": game,
            "name": name,
            "values": values,
            "input_revision": 0,
            "is_campaign": is_campaign,
        }

        def set_ruling(event: UiEvent) -> None:
            values[event.id] = event.value.strip() or defaults[event.id]
            body.set_html(render_template("pages/start/new.html", **template_values))

        def select_ruling(event: UiEvent) -> None:
            if event.value:
                template_values["input_revision"] += 1  # A new key empties the inputs for custom numbers.
                set_ruling(event)

        handlers: dict[str, Handler] = {
            "rule": select_ruling,
            "type-rule": set_ruling,
            "create": lambda event: on_create(event.fields, values),
        }
        _, body = self.open_dialog(game.title, handlers, "pages/start/new.html", **template_values)

    async def upload_files(self, files: Files) -> None:
        imported_names, errors = [], []
        for name, data in files:
            try:
                saved = self.campaigns if name.endswith(CAMPAIGN_FILES.suffix) else self.encounters
                session = await asyncio.to_thread(saved.repository.import_file, name, data)
                imported_names.append(session.name)
            except Refusal as refusal:
                errors.append(refusal.message)
        await self.load_summaries()
        if not errors:
            self.notice.show_message(f"Added {format_name_list(imported_names)}.")
        elif imported_names:
            raise Refusal(
                "upload_incomplete",
                "Added {names:list}.\n{error}",
                names=imported_names,
                error=ValidationError(errors),
            )
        else:
            raise ValidationError(errors)

    async def load_summaries(self) -> None:
        await self.campaigns.load_summaries()
        await self.encounters.load_summaries()


def _create_campaign(game_id: str, fields: dict[str, str], rulings: dict[str, str]) -> Campaign:
    name = validate_name(fields["name"], CAMPAIGN_FILES.noun)
    return Campaign.new(game_id, name=name, credits=fields["credits"].strip() or None, rulings=rulings)


class GameCard(NamedTuple):
    game: Game
    previews: list[tuple[str, SheetPreview]]  # (side, preview)
    summary: str


@cache
def build_game_cards() -> list[GameCard]:
    return [_build_game_card(rules.load_game(game_id)) for game_id in rules.list_game_ids()]


def _build_game_card(game: Game) -> GameCard:
    samples = load_samples(game)
    previews_by_side: dict[str, SheetPreview] = {}
    for demo_unit in game.demo_units:
        previews_by_side.setdefault(demo_unit.side, build_preview(game, samples[demo_unit.sample]))
    counts = (len(samples), "sample"), (len(load_tables(game)), "table"), (len(game.rulings), "ruling")
    return GameCard(
        game,
        list(previews_by_side.items())[:2],
        " · ".join(format_count(count, noun) for count, noun in counts),
    )
