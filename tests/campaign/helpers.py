from contextlib import contextmanager

import pytest

from wreckoner import Refusal

# 60 HP and no armour.
LIGHT = {
    "class": "light",
    "base_hp": 30,
    "ac": 5,
    "power": 6,
    "pilot": {"name": "Ash", "hp": 20},
    "weapons": [
        {"name": "laser", "damage": "3d8", "power": 3},
        {"name": "rockets", "damage": "2d6", "ammo": 4},
    ],
}
ENEMY = LIGHT | {"name": "Foe", "pilot": {"name": "Rook", "hp": 20}}


def get_unit(campaign, name):
    return campaign.status().units[name]


def set_fields(source, name, **values):
    source.do("set", target=name, values={key.replace("_", "."): str(value) for key, value in values.items()})


def add_effect(source, name, effect, part=""):
    source.do("effect-add", target=name, name=effect, on=part)


@contextmanager
def assert_refused(campaign, code):
    """Assert that the block raises a refusal with `code`, and leaves `campaign` unchanged."""
    status = campaign.status()
    with pytest.raises(Refusal) as error:
        yield
    assert error.value.code == code, str(error.value)
    assert campaign.status() == status
