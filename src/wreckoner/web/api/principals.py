"""One interface over the GM's and a player's access to an encounter, for the shared routes."""

from collections.abc import Callable
from typing import Any

from wreckoner import analysis
from wreckoner.encounter import Encounter, InputOptions, Result, Status, executor, views
from wreckoner.encounter.map_models import Moves
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.service.odds_worker import OddsWorker
from wreckoner.service.player_session import PlayerOdds, PlayerSession
from wreckoner.web.api.models import CommandOptions, LogResponse, PlayerLogResponse


class GmAccess:
    is_valid = True

    def __init__(self, session: EncounterSession, odds_worker: OddsWorker) -> None:
        self.session, self._odds_worker = session, odds_worker

    async def refresh_status(self) -> None:
        await self.session.refresh_status()

    async def get_latest_state(self) -> tuple[Status, list[Result]]:
        if self.session.storage_error:
            raise self.session.storage_error
        status = self.session.status
        return status, await self.session.read_cached(
            "recent", lambda encounter: encounter.log(last=views.RECENT_ENTRY_COUNT)
        )

    async def get_status(self) -> Status:
        return self.session.status

    async def get_log(self, last: int, after: int, round: int | None) -> LogResponse:
        return LogResponse(
            await self.session.read_uncached(
                lambda encounter: encounter.log(after=after, last=last, round=round)
            )
        )

    async def read_state[T](self, function: Callable[[EncounterState], T]) -> T:
        return await self.session.read_uncached(lambda encounter: function(encounter.world()))

    async def get_map(self) -> views.MapResponse:
        return await self.session.read_cached("map", views.build_gm_map)

    async def list_moves(self, unit: str, run: bool, mode: str) -> Moves:
        if not unit:
            raise Refusal("unit_required", "Name the unit whose moves to list, as in ?unit=Vesper.")
        return await self.session.read_uncached(
            lambda encounter: encounter.list_moves(unit, run=run, mode=mode)
        )

    async def compute_odds(self, command: dict[str, Any]) -> analysis.Odds:
        executor.parse_command(self.session.game, command)  # Refuse a malformed command before it is queued.
        return await self._odds_worker.compute_odds(
            await self.session.read_uncached(Encounter.get_snapshot), command
        )

    async def run_command(self, command: dict[str, Any], options: CommandOptions) -> Result:
        input_options = InputOptions(dice=options.dice, choose=options.choose, ask=options.ask)
        return await self.session.run_command(
            command, input_options, id=options.id, based_on=options.based_on
        )


class PlayerAccess:
    def __init__(self, player_session: PlayerSession) -> None:
        self.player_session, self.session = player_session, player_session.session

    @property
    def is_valid(self) -> bool:
        return self.player_session.is_valid

    async def refresh_status(self) -> None:
        await self.player_session.refresh_status()

    async def get_latest_state(self) -> tuple[views.PlayerStatus, list[views.PlayerLogEntry]]:
        view = await self.player_session.get_view()
        return view.status, view.log

    async def get_status(self) -> views.PlayerStatus:
        return (await self.player_session.get_view()).status

    async def get_log(self, last: int, after: int, round: int | None) -> PlayerLogResponse:
        if after:
            raise Refusal(
                "after_unsupported",
                "The players' entries have no numbers. Use `last` or `round` in place of `after`.",
            )
        return PlayerLogResponse(await self.player_session.get_log(last, round))

    async def read_state[T](self, function: Callable[[EncounterState], T]) -> T:
        return await self.player_session.read_state(function)

    async def get_map(self) -> views.MapResponse:
        return await self.player_session.read_view(views.build_player_map)

    async def list_moves(self, unit: str, run: bool, mode: str) -> Moves:
        return await self.player_session.read_view(
            lambda encounter, status: views.list_player_moves(encounter, status, unit, run=run, mode=mode)
        )

    async def compute_odds(self, command: dict[str, Any]) -> PlayerOdds:
        if command["command"] != "attack":
            raise views.ForbiddenError(
                "gm_only", "That is for the GM. A player can ask the odds of their own attack."
            )
        return await self.player_session.compute_odds(command)

    async def run_command(self, command: dict[str, Any], options: CommandOptions) -> views.PlayerResult:
        if options.dice or options.choose or options.ask == "all":
            raise views.ForbiddenError(
                "gm_only",
                "Only the GM can give dice or choices in advance. Answer each question when it is asked.",
            )
        return await self.player_session.run_command(command, options.id, options.based_on)
