"""Units with unique sentinel names and numbers, for detecting data leaks in output."""

import re

import msgspec

from wreckoner.engine import resources

SENTINEL_NAME, SENTINEL_SIDE = "Zqxghost", "Zqxside"
SENTINEL_HIT_POINTS = 86_499
SENTINEL_PATTERN = re.compile(r"zqx|(?<![\w.,])86,?[0-9]{3}\b(?!:)", re.IGNORECASE)


def create_sentinel_sheet(game, name=SENTINEL_NAME, has_sentinel_weapons=True):
    """Return a sheet with sentinel hit points and pilot, and weapon names if `has_sentinel_weapons`."""
    sheet = msgspec.to_builtins(resources.load_samples(game)[game.demo_units[0].sample])
    sheet["name"] = name
    sheet["pilot"] = {**sheet["pilot"], "name": "Zqxpilot"}
    if has_sentinel_weapons:
        sheet["weapons"] = [{**w, "name": f"zqx{w['name']}"} for w in sheet["weapons"]]
    hit_point_fields = sheet["sections"][0] if "sections" in sheet else sheet
    hit_point_fields[next(key for key in ("points", "base_hp", "hp") if key in hit_point_fields)] = (
        SENTINEL_HIT_POINTS
    )
    return sheet


def find_sentinels(payload):
    text = payload if isinstance(payload, str) else msgspec.json.encode(payload).decode()
    return [text[max(0, match.start() - 60) : match.end() + 20] for match in SENTINEL_PATTERN.finditer(text)]
