"""Resolves the viewer of an exported log or a printed sheet. The default is the party."""

from collections.abc import Sequence

from wreckoner.encounter import Encounter
from wreckoner.encounter.views import Viewer
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import resolve_name

VIEWS = ("players", "spectators", "gm")


def resolve_viewer(encounter: Encounter, view: str, sides: Sequence[str] = ()) -> Viewer | None:
    """Return the viewer for one of `VIEWS`, or None for the GM's unredacted view.

    The player view has full details of `sides`, by default the party. The spectator view redacts every side.
    """
    if view not in VIEWS:
        raise Refusal(
            "unknown_view",
            "There is no view {view:quote}. Choose from: {views:list}.",
            view=view,
            views=VIEWS,
        )
    if view != "players":
        if sides:
            scope = "The GM's view shows every side" if view == "gm" else "Spectators belong to no side"
            raise Refusal(
                "unexpected_side", "{scope}. Choose the players' view, or name no side.", scope=scope
            )
        return None if view == "gm" else Viewer()
    with encounter.read_transaction():
        state = encounter.world()
        if not sides:
            return Viewer(frozenset([state.party] if state.party else []))
        known_sides = dict.fromkeys(unit.side for unit in state.units)
        if any(side not in known_sides for side in sides):  # a side without units can still be in the log
            entries = encounter.get_entries()
            known_sides |= dict.fromkeys(role.side for entry in entries for role in entry.cast.values())
        return Viewer(frozenset(resolve_name(side, known_sides, "side") for side in sides))
