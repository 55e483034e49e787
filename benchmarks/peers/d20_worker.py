"""Time one peer on the `d20` package. Its arguments and its result are JSON on the standard streams."""

import json
import sys
from importlib import import_module
from time import process_time

from timing import measure_best_time

from peers import fights


def time_fights(game_id, sheets_by_side, fight_count):
    """Return the first side's wins, the attack count and the CPU seconds."""
    unit_class = import_module(f"peers.{game_id}_script").Mech
    fights.simulate_fights(unit_class, sheets_by_side, 3)  # fills the package's cache of parsed expressions
    start_time = process_time()
    win_count, attack_count = fights.simulate_fights(unit_class, sheets_by_side, fight_count)
    return win_count, attack_count, process_time() - start_time


def time_roll(expression, call_count):
    return measure_best_time(lambda: fights.roll_dice(expression), call_count=call_count)


if __name__ == "__main__":
    function = {"time_fights": time_fights, "time_roll": time_roll}[sys.argv[1]]
    print(json.dumps(function(*json.load(sys.stdin))))
