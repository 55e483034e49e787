"""A baseline fight loop on the `d20` package, with initiative, focus fire and a round limit."""

import d20

MAX_ROUNDS = 100


def roll_dice(dice):
    return d20.roll(dice).total


def pick_random_item(items):
    return items[0] if len(items) == 1 else items[roll_dice(f"1d{len(items)}") - 1]


def get_mean_and_maximum(dice):
    """Return the mean and the maximum of `dice`, such as 3d8+2 or 2d6x10."""
    dice, _, multiplier = dice.partition("x")
    dice, _, bonus = dice.partition("+")
    count, sides = map(int, dice.split("d"))
    return [(count * die + int(bonus or 0)) * int(multiplier or 1) for die in ((sides + 1) / 2, sides)]


def sort_by_initiative(units):
    by_score = {}
    for unit in units:
        by_score.setdefault(unit.roll_initiative(), []).append(unit)
    order = []
    for score in sorted(by_score, reverse=True):
        tied = by_score[score]
        order += tied if len(tied) == 1 else sort_by_initiative(tied)
    return order


def run_fight(sides):
    """Return the winning side (0, 1 or None) and the number of attacks."""
    for index, side in enumerate(sides):
        for unit in side:
            unit.side = index
    order = sort_by_initiative(sides[0] + sides[1])
    targets = [None, None]
    attack_count = 0
    for round in range(1, MAX_ROUNDS + 1):
        for unit in order:
            unit.actions_left = unit.actions
        for _ in range(max(unit.actions for unit in order)):
            for unit in order:
                if unit.actions_left <= 0 or unit.is_incapacitated():
                    continue
                target = targets[unit.side]
                if target is None or target.is_incapacitated():
                    enemies = [enemy for enemy in sides[1 - unit.side] if not enemy.is_incapacitated()]
                    min_hit_points = min(enemy.get_hit_points() for enemy in enemies)
                    target = targets[unit.side] = pick_random_item(
                        [e for e in enemies if e.get_hit_points() == min_hit_points]
                    )
                attack_count += unit.take_turn(target, round)
                unit.actions_left -= 1
                if target.is_incapacitated() and all(
                    enemy.is_incapacitated() for enemy in sides[target.side]
                ):
                    return unit.side, attack_count
        for unit in order:
            unit.end_round()
        remaining_sides = [
            index for index, side in enumerate(sides) if not all(unit.is_incapacitated() for unit in side)
        ]
        if len(remaining_sides) < 2:
            return (remaining_sides[0] if remaining_sides else None), attack_count
    return None, attack_count


def simulate_fights(unit_class, sheets, fight_count):
    """Return the first side's wins, and the number of attacks."""
    win_count = attack_count = 0
    for _ in range(fight_count):
        winner, fight_attack_count = run_fight([[unit_class(sheet) for sheet in side] for side in sheets])
        win_count += winner == 0
        attack_count += fight_attack_count
    return win_count, attack_count
