"""Mecha damage for tabletop game masters. Each name here is imported when it is first used."""

lazy from wreckoner.analysis import balance, compare, odds, simulate, simulating
lazy from wreckoner.campaign import Campaign
lazy from wreckoner.encounter import Encounter, Result, Status
lazy from wreckoner.errors import Refusal
lazy from wreckoner.formats.houses import load_house
lazy from wreckoner.formats.map_files import load_map
lazy from wreckoner.formats.sheets import load_sheets

__all__ = [
    "Campaign",
    "Encounter",
    "Refusal",
    "Result",
    "Status",
    "balance",
    "compare",
    "load_house",
    "load_map",
    "load_sheets",
    "odds",
    "simulate",
    "simulating",
]
