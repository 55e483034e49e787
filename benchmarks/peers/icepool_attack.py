"""An icepool implementation of the laser attack by the `swn` sample Halberd on a Raider."""

from icepool import Die, d, map

HP, PILOT_HP = 46, 11
TARGET_NUMBER, DAMAGE_MODIFIER, TECH_SAVE, PHYSICAL_SAVE = 8, -1, 15, 15


def build_attack_distribution(hp=HP):
    """Return the joint distribution of hit, critical, damage, final table row and pilot HP."""
    suit_tear = d(4).map(lambda injury: ("Pilot: Suit tear", injury))
    direct_hit = (3 @ d(6)).map(lambda injury: ("Pilot: Direct hit", injury))
    systems = ("Power fluctuates", "Ammunition", "Power drains", "Power is severed")
    electronics = ("Visual sensors", "Targeting", "Comms", "ECM")
    table = Die(
        [
            *[(f"Critical hit: {name}", 0) for name in ("Armour", "Weapon", "Locomotion")],
            Die([(f"Systems: {name}", 0) for name in systems]),
            Die([(f"Electronics: {name}", 0) for name in electronics]),
            Die([("Pilot: Cockpit equipment", 0), ("Pilot: Life support", 0), suit_tear, direct_hit]),
        ]
    )
    critical = (d(20) >= TECH_SAVE).if_else(("", 0), table)
    physical_save = d(20) >= PHYSICAL_SAVE

    def apply_hit(is_critical, damage, result):
        row, injury = result
        hp_loss, pilot = min(hp, damage + DAMAGE_MODIFIER), max(0, PILOT_HP - injury)
        if hp_loss < hp:
            return True, is_critical, hp_loss, row, pilot
        return physical_save.map(
            lambda saved: (True, is_critical, hp_loss, row, (pilot + 3) // 4 if saved else 0)
        )

    def resolve_attack(hit_level):
        if hit_level == 0:
            return False, False, 0, "", PILOT_HP
        return map(
            apply_hit, hit_level == 2, 3 @ d(10), critical if hit_level == 2 else Die([("", 0)]), star=False
        )

    return d(20).map(lambda natural: (natural >= TARGET_NUMBER) + (natural == 20)).map(resolve_attack)


def compute_odds(hp=HP):
    joint = build_attack_distribution(hp)
    hit, critical, hp_loss, row, pilot = (joint.marginals[index] for index in range(5))
    return {
        "hit": float(hit.probability(True)),
        "critical": float(critical.probability(True)),
        "mean_damage": float(hp_loss.mean()),
        "disabled": float(hp_loss.probability(hp)),
        "pilot_hurt": float(1 - pilot.probability(PILOT_HP)),
        "pilot_killed": float(pilot.probability(0)),
        "damage": {points: float(hp_loss.probability(points)) for points in hp_loss.outcomes()},
        "outcomes": {name: float(row.probability(name)) for name in row.outcomes() if name},
    }
