import pytest
from campaign.helpers import LIGHT

from wreckoner import Campaign


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("WRECKONER_ENCOUNTER", "WRECKONER_CAMPAIGN"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def campaign():
    """An swn campaign with 100,000 credits, and the light mechs A (piloted by Ash) and B (by Bo)."""
    with Campaign.new("swn", credits=100_000, seed=1) as campaign:
        campaign.add(LIGHT | {"name": "A"}, LIGHT | {"name": "B", "pilot": {"name": "Bo", "hp": 20}})
        yield campaign
