"""The message templates that all games share."""

from wreckoner.engine.events import MessageTemplate

NO_EFFECT = MessageTemplate("no-effect", "No effect: there is nothing for it to act on", tone="quiet")
FALLS_THROUGH = MessageTemplate("moves-on", "That cannot apply, so it moves on to: {row}", tone="quiet")
STRUCK = MessageTemplate("struck", "{unit} is hit for {damage}", "{unit} is hit")
FORCED = MessageTemplate("forced", "The GM allows it, although {reason}", tone="quiet")
INITIATIVE = MessageTemplate("initiative", "Initiative", "Initiative")
REPAIRING = MessageTemplate("repairing", "Repairs on {unit}")
HOUSE_RULES = MessageTemplate("house-rules", "House rules in force: {name}")
_ROUND_SUMMARY_TEXT = "From {first:round} to {last:round}, in sum"
ROUND_SUMMARY = MessageTemplate("rounds", _ROUND_SUMMARY_TEXT, _ROUND_SUMMARY_TEXT)
UNUSED_CHOICE = MessageTemplate("unasked", "The choice '{choice}' never came up", tone="quiet")
RENAMED = MessageTemplate("renamed", "{previous} is now called {unit}", "{previous} is now called {unit}")
MAP_SET = MessageTemplate("map-set", "Map: {name}, {column_count} by {row_count} hexes of {scale}")
MAP_EDITED = MessageTemplate("map-edited", "The map is edited")
MAP_REMOVED = MessageTemplate("map-removed", "The map is removed")
DEPLOYED = MessageTemplate("deployed", "Deployment along the {edge} edge")
MAP_VALUES = MessageTemplate("map-values", "From the map: {values}", tone="quiet")
MOVE_INTERRUPTED = MessageTemplate(
    "move-interrupted", "{other} is stopped by {unit}, unseen at {hex}", tone="critical"
)
RAMS = MessageTemplate("rams", "{unit} rams {other}", "{unit} rams {other}")
AUTO_TURN = MessageTemplate("auto-turn", "{unit} ({behavior}) {before}{other}{after}: {reasons}")

COMMON_TEMPLATES = (
    AUTO_TURN,
    RAMS,
    MAP_SET,
    MAP_EDITED,
    MAP_REMOVED,
    DEPLOYED,
    MAP_VALUES,
    MOVE_INTERRUPTED,
    RENAMED,
    ROUND_SUMMARY,
    UNUSED_CHOICE,
    NO_EFFECT,
    FALLS_THROUGH,
    STRUCK,
    FORCED,
    INITIATIVE,
    REPAIRING,
    HOUSE_RULES,
)
