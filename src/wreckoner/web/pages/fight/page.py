"""The fight page: its layout, and the refresh of each region."""

from collections.abc import Sequence

from markupsafe import Markup
from nicegui import ui

from wreckoner.encounter import Result, log
from wreckoner.encounter.recording_context import GM
from wreckoner.engine import events as ev
from wreckoner.engine.status import UnitStatus
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.odds_worker import OddsWorker
from wreckoner.web.components.log import INITIAL_ENTRY_COUNT, LogView
from wreckoner.web.components.prompt import Prompt
from wreckoner.web.components.unit_card import render_unit_card
from wreckoner.web.pages.fight import command_menu, summary
from wreckoner.web.pages.fight.handlers import FightHandlers
from wreckoner.web.pages.fight.log_cache import LogCache
from wreckoner.web.pages.fight.map_panel import MapPanel
from wreckoner.web.pages.fight.roster import Roster
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.pages.fight.weapon_panel import WeaponPanel
from wreckoner.web.ui import HtmlRegion, Notification, create_page_layout, read_asset, render_template
from wreckoner.web.ui.subscriptions import subscribe_page

MAX_SIDE_COUNT = 40  # the number of sides that get a real-dice button


def _create_section(name: str, label: str) -> ui.element:
    return ui.element("section").classes(f"panel area-{name}").props(f'aria-label="{label}"')


def get_damage_badge(last_result: Result | None, name: str) -> tuple[str, str] | None:
    """Return the (tone, text) that describes `last_result` for the unit `name`, or None if unaffected."""
    if last_result is None:
        return None
    if damage := last_result.damage.get(name):
        return ("critical", f"Critical −{damage:,}") if last_result.critical else ("bad", f"−{damage:,}")
    if any(isinstance(event, ev.AttackDeclared) and event.target == name for event in last_result.events):
        return (
            ("critical", "Critical")
            if last_result.critical
            else ("", "No damage" if last_result.hit else "Miss")
        )
    return None


class FightPage:
    def __init__(self, session: EncounterSession, odds_worker: OddsWorker, campaign_id: str) -> None:
        self.campaign_id = campaign_id
        self.selection, self.log_cache = SelectionState(session), LogCache(session)
        styles = tuple(f"pages/fight/{name}.css" for name in ("fight", "dialogs", "map", "auto_play"))
        with create_page_layout(
            "fight", session.id, session.name, styles=styles, is_full_width=True, campaign_id=campaign_id
        ) as self.page:
            ui.add_head_html(f"<script>{read_asset('pages/fight/keys.js')}</script>")
            self.page.classes("fight")
            self.notice = Notification()
            self.handlers = FightHandlers(self.selection, self.notice, self.refresh_page)
            self._build_layout(odds_worker)
        self._restore_selection()
        self.refresh_page()
        subscribe_page(session, self.refresh_page)

    def _build_layout(self, odds_worker: OddsWorker) -> None:
        handler = self.handlers.dispatch_event
        self.toolbar = HtmlRegion(on_event=handler).classes("toolbar")
        with _create_section("roster", "Turn order"):
            self.roster = Roster(self.selection, handler)
            self.dice_region = HtmlRegion(on_event=handler).classes("real-dice")
        self.empty_region = HtmlRegion(on_event=handler).classes("panel grid-background area-empty")
        self.summary_region = HtmlRegion(on_event=handler).classes("panel area-summary")
        self.summary_region.props('role=region aria-label="Summary"')
        self.plan_region = HtmlRegion(on_event=handler).classes("panel area-plan")
        self.plan_region.props('role=region aria-label="Plan"')
        with _create_section("map", "Map"):
            self.map_panel = MapPanel(self.selection, odds_worker, self.handlers, self.notice)
        with _create_section("attacker", "Attacker"):
            self.attacker_region = HtmlRegion(on_event=handler)
            with ui.element().classes("scroll-area").props("tabindex=0"):
                self.weapon_panel = WeaponPanel(
                    self.selection, odds_worker, self.handlers.send_command, self.map_panel.refresh_panel
                )
                self.attacker_tools_region = HtmlRegion(on_event=handler).classes("attacker-tools")
        with _create_section("target", "Target"):
            self.target_region = HtmlRegion(on_event=handler)
            self.target_weapons_region = (
                HtmlRegion(on_event=handler).classes("scroll-area").props("tabindex=0")
            )
            self.damage_region = HtmlRegion(on_event=handler).classes("target-actions")
        with _create_section("log", "Log"):
            self.prompt = Prompt(self.selection.run_command)
            with ui.element().classes("scroll-area").props("tabindex=0"):
                self.pending_region = HtmlRegion()
                round_seconds = self.selection.session.game.round_seconds
                self.log = LogView(self.log_cache.get_last_results, handler, round_seconds=round_seconds)

    def _restore_selection(self) -> None:
        selection, encounter = self.selection, self.selection.session.encounter
        selection.sync_with_status()
        self._last_entry_number: int | None = None  # the newest rendered entry, committed or pending
        if pending := encounter.get_pending_command():
            selection.restore_from_command(pending.entry.command)
        for entry in () if pending else encounter.get_entries(last=1):
            if entry.command.get("attacker", selection.attacker) == selection.attacker:
                selection.restore_from_command(entry.command)

    def refresh_page(self) -> None:
        selection, session, status = self.selection, self.selection.session, self.selection.status
        selection.sync_with_status()
        recent_results = self.log_cache.get_last_results(self.log.requested_count + 1)
        last_result = recent_results[-1] if recent_results and not status.question else None
        pending = session.encounter.get_pending_command() if status.question else None
        latest_events = pending.entry.events if pending else last_result.events if last_result else ()
        self._sync_target((recent_results[-1].number if recent_results else 0) + bool(pending), latest_events)
        sides = selection.get_side_colours()
        is_summary_shown = status.is_over and not (status.question or selection.is_summary_dismissed)
        self.toolbar.set_html(
            render_template(
                "pages/fight/toolbar.html",
                status=status,
                has_map=selection.has_map,
                is_summary_shown=is_summary_shown,
                is_preview_enabled=self.handlers.auto_play.is_preview_enabled,
                outcome_text=summary.format_outcome(status),
            )
        )
        self.summary_region.set_html(
            summary.render_summary(selection, self.campaign_id) if is_summary_shown else ""
        )
        self.plan_region.set_html(self.handlers.auto_play.render_plan())
        self.roster.refresh_rows()
        dice_sides = dict.fromkeys([*list(sides)[:MAX_SIDE_COUNT], *status.real_dice, GM]) if sides else ()
        self.dice_region.set_html(
            render_template("pages/fight/dice_settings.html", status=status, sides=dice_sides, gm=GM)
        )
        self.empty_region.set_html(
            ""
            if sides
            else render_template("pages/fight/empty.html", id=session.id, title=session.game.title)
        )
        if (attacker := selection.get_unit(selection.attacker)) and (
            target := selection.get_unit(selection.target)
        ):
            self._render_participants(attacker, target, sides, last_result)
        self.page.classes(**{"add" if selection.has_map else "remove": "has-map"})
        self.map_panel.refresh_panel()
        self.prompt.show_question(status.question, status.version)
        is_new = len(recent_results) <= INITIAL_ENTRY_COUNT and not any(
            result.hit or result.damage or result.rolls[1:] for result in recent_results
        )
        pending_lines = log.build_log_lines(session.game, pending.entry.events) if pending else []
        self.pending_region.set_html(
            render_template(
                "pages/fight/log_header.html",
                version=status.version,
                pending_lines=pending_lines,
                has_map=selection.has_map,
                has_tutorial=sides and is_new and not pending,
            )
        )
        self.log.refresh_log(
            status.version, self.log_cache.get_labelled_rolls(last_result) if last_result else ()
        )

    def _sync_target(self, entry_number: int, events: Sequence[ev.Event]) -> None:
        """Select the target of a new attack by the selected attacker, such as one sent from a phone."""
        selection, previous_number = self.selection, self._last_entry_number
        self._last_entry_number = entry_number
        if previous_number is None or entry_number <= previous_number:
            return
        attacked_names = (
            event.target
            for event in events
            if isinstance(event, ev.AttackDeclared) and event.unit == selection.attacker
        )
        target = selection.get_unit(next(attacked_names, selection.target))
        if target and target.name != selection.target and (target.in_fight or selection.status.question):
            selection.select_target(target.name)

    def _render_participants(
        self, attacker: UnitStatus, target: UnitStatus, sides: dict[str, int], last_result: Result | None
    ) -> None:
        selection = self.selection

        def render_participant(role: str, unit: UnitStatus, aimed_part: str | None) -> Markup:
            card = render_unit_card(
                unit, aimed_part=aimed_part, damage_badge=get_damage_badge(last_result, unit.name)
            )

            return render_template(
                "pages/fight/participant.html",
                role=role,
                unit=unit,
                card=card,
                colour=sides[unit.side],
                has_turn=selection.has_turn(unit),
                is_party=unit.side == selection.status.party,
                is_pending=selection.status.question,
            )

        self.attacker_region.set_html(render_participant("Attacker", attacker, None))
        self.weapon_panel.refresh_panel()
        game, is_pending = selection.session.game, selection.status.question
        self.attacker_tools_region.set_html(
            render_template(
                "pages/fight/attacker_tools.html",
                unit=attacker,
                is_pending=is_pending,
                commands=command_menu.list_attacker_commands(game, attacker),
            )
        )
        self.target_region.set_html(render_participant("Target", target, selection.aimed_part))
        self.target_weapons_region.set_html(render_template("pages/fight/target_details.html", unit=target))
        self.damage_region.set_html(
            render_template(
                "pages/fight/damage_form.html",
                unit=target,
                can_aim=any(part.aim for part in target.parts),
                aimed_part=selection.aimed_part,
                form_key=f"{selection.scope_number}-{self.handlers.damage_submit_count}",
                is_pending=is_pending,
                commands=command_menu.list_target_commands(game, target),
            )
        )
