"""Running totals over fights, with memory use independent of the fight count."""

from collections.abc import Callable

import msgspec

from wreckoner.analysis.reports import (
    NOTABLE_FIGHT_TITLES,
    NotableFight,
    Simulation,
    UnitReport,
    compute_wilson_interval,
)
from wreckoner.geometry.hexes import format_hex

# The fight with the highest score is notable, and the first on a tie.
NOTABLE_FIGHT_SCORES: dict[str, Callable[[NotableFight], float]] = {
    "worst_loss": lambda fight: fight.points_left,
    "best_win": lambda fight: fight.points_left,
    "closest": lambda fight: -fight.points_left,
    "longest": lambda fight: fight.rounds,
    "unresolved": lambda fight: 0,
}


class UnitTotals(msgspec.Struct, array_like=True):
    name: str
    side: str
    incapacitated_count: int = 0
    disabled_count: int = 0
    destroyed_count: int = 0
    pilot_lost_count: int = 0
    withdrawn_count: int = 0
    repair_hours: float = 0.0
    repair_credits: float | None = None


class SimulationTotals(msgspec.Struct):
    fight_count: int
    attack_count: int
    wins: dict[str, int]
    no_survivor_count: int
    fights_by_round_count: dict[int, int]
    units: list[UnitTotals]
    fall_counts: dict[tuple[str, int], int]  # by side and hex
    notable_fights: dict[str, NotableFight]

    def add_totals(self, other: SimulationTotals) -> None:
        self.fight_count += other.fight_count
        self.attack_count += other.attack_count
        self.no_survivor_count += other.no_survivor_count
        for side, win_count in other.wins.items():
            self.wins[side] += win_count
        for round_count, fight_count in other.fights_by_round_count.items():
            self.fights_by_round_count[round_count] = (
                self.fights_by_round_count.get(round_count, 0) + fight_count
            )
        for key, fall_count in other.fall_counts.items():
            self.fall_counts[key] = self.fall_counts.get(key, 0) + fall_count
        for kind, fight in other.notable_fights.items():
            candidates = (self.notable_fights.get(kind, fight), fight)
            self.notable_fights[kind] = max(candidates, key=NOTABLE_FIGHT_SCORES[kind])
        for unit_totals, other_totals in zip(self.units, other.units, strict=True):
            unit_totals.incapacitated_count += other_totals.incapacitated_count
            unit_totals.disabled_count += other_totals.disabled_count
            unit_totals.destroyed_count += other_totals.destroyed_count
            unit_totals.pilot_lost_count += other_totals.pilot_lost_count
            unit_totals.withdrawn_count += other_totals.withdrawn_count
            unit_totals.repair_hours += other_totals.repair_hours
            if other_totals.repair_credits is not None:
                unit_totals.repair_credits = (unit_totals.repair_credits or 0.0) + other_totals.repair_credits

    def build_report(self, planned_count: int, seed: int, assumptions: list[str]) -> Simulation:
        fight_count = self.fight_count
        unresolved_count = fight_count - sum(self.wins.values())
        falls: dict[str, dict[str, float]] = {}
        for (side, index), fall_count in sorted(self.fall_counts.items()):
            falls.setdefault(side, {})[format_hex(index)] = fall_count / fight_count
        return Simulation(
            fights=fight_count,
            planned=planned_count,
            seed=seed,
            attacks=self.attack_count,
            wins={side: win_count / fight_count for side, win_count in self.wins.items()},
            intervals={
                side: compute_wilson_interval(win_count, fight_count) for side, win_count in self.wins.items()
            },
            unresolved=unresolved_count / fight_count,
            unresolved_interval=compute_wilson_interval(unresolved_count, fight_count),
            no_survivors=self.no_survivor_count / fight_count,
            mean_rounds=sum(round_count * count for round_count, count in self.fights_by_round_count.items())
            / fight_count,
            rounds={
                round_count: self.fights_by_round_count[round_count] / fight_count
                for round_count in sorted(self.fights_by_round_count)
            },
            units={
                unit.name: UnitReport(
                    side=unit.side,
                    out=unit.incapacitated_count / fight_count,
                    disabled=unit.disabled_count / fight_count,
                    destroyed=unit.destroyed_count / fight_count,
                    pilot_lost=unit.pilot_lost_count / fight_count,
                    withdrew=unit.withdrawn_count / fight_count,
                    repair_hours=unit.repair_hours / fight_count,
                    repair_credits=None if unit.repair_credits is None else unit.repair_credits / fight_count,
                )
                for unit in self.units
            },
            assumptions=assumptions,
            falls=falls,
            notable={
                kind: self.notable_fights[kind]
                for kind in NOTABLE_FIGHT_TITLES
                if kind in self.notable_fights
            },
        )
