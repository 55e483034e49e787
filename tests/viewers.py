"""Factories for `Viewer` objects."""

from wreckoner.encounter.views import Viewer


def get_viewer(encounter, unit_name):
    return Viewer(unit_id=encounter.status().units[unit_name].id)
