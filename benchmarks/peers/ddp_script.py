"""`ddp` machines on the `d20` package, shooting at the body with their heaviest gun.

Melee is left out, since it takes the loss of every gun, and so is a surge into an arm or a leg (1 critical
in 60).
"""

from peers.fights import get_mean_and_maximum, pick_random_item, roll_dice


class Weapon:
    def __init__(self, sheet):
        self.dice = sheet["damage"].replace("x", "*")
        self.mean, self.maximum = get_mean_and_maximum(sheet["damage"])
        self.is_gun = not (sheet.get("melee") or sheet.get("kick") or sheet.get("scale"))
        self.on_body = "at" not in sheet
        self.on_head = sheet.get("at") == "head"


class Mech:
    def __init__(self, sheet):
        self.sheet, self.pilot = sheet, sheet["pilot"]
        self.actions = self.pilot["actions"]
        self.body = self.max_body_points = sheet["sections"][0]["points"]
        self.limbs = sum(section["points"] for section in sheet["sections"][1:])
        self.weapons = [Weapon(weapon) for weapon in sheet["weapons"]]
        self.strike = self.pilot["strike"]
        self.output = 100
        self.has_targeting = self.has_optics = self.has_thermal_vision = True
        self.blind_actions = 0
        self.disabled = False
        self.lost_actions = self.shut_down = 0

    def roll_initiative(self):
        return roll_dice("1d20") + self.pilot.get("initiative", 0)

    def is_incapacitated(self):
        return self.body <= 0 or self.disabled

    def get_hit_points(self):
        return self.body + self.limbs

    def end_round(self):
        pass

    def take_turn(self, target, round):
        guns = [weapon for weapon in self.weapons if weapon.is_gun]
        is_blind, self.blind_actions = self.blind_actions > 0, max(0, self.blind_actions - 1)
        if self.lost_actions or self.shut_down or not guns:
            self.lost_actions, self.shut_down = max(0, self.lost_actions - 1), max(0, self.shut_down - 1)
            return 0
        gun = max(guns, key=lambda weapon: weapon.mean)
        natural = roll_dice("1d20")
        penalty = 10 * is_blind + self.pilot["strike"] * (not self.has_targeting) + 3 * (not self.has_optics)
        if natural + self.strike - penalty >= 5:
            critical = natural >= self.pilot.get("critical", 20)
            damage = min(roll_dice(gun.dice), gun.maximum * self.output // 100) * (2 if critical else 1)
            target.body -= damage
            if target.body > 0 and (
                critical or (4 * damage >= target.max_body_points and roll_dice("1d100") <= 25)
            ):
                target.apply_critical(roll_dice("1d4"))
        return 1

    def apply_critical(self, row):
        if row <= 2:
            self.remove_random_weapon([weapon for weapon in self.weapons if weapon.on_body])
        elif row == 3:
            self.apply_control_damage(roll_dice("1d12"))
        elif (engine := roll_dice("1d10")) >= 7:
            self.apply_power_surge(roll_dice("1d12"))
        elif engine >= 5:
            self.shut_down = roll_dice("1d4") * self.actions

    def remove_random_weapon(self, weapons):
        if weapons:
            self.weapons.remove(pick_random_item(weapons))

    def apply_control_damage(self, row):
        if row <= 5:
            self.lost_actions += 1
        elif row <= 10:
            self.strike -= roll_dice({9: "2d6", 10: "3d6"}.get(roll_dice("1d10"), "1d6"))
        else:
            self.disabled = True

    def apply_power_surge(self, row):
        if row <= 3:
            self.remove_random_weapon(self.weapons)
        elif row == 4:
            self.apply_head_critical(roll_dice("1d4"))
        elif row == 7:
            self.apply_cockpit_critical(roll_dice("1d6"))
        elif row == 11:
            self.output -= 25 * roll_dice("1d4")
        self.disabled |= row == 12 or self.output <= 0

    def apply_head_critical(self, row):
        head_weapons = [weapon for weapon in self.weapons if weapon.on_head]
        if row == 1 and self.has_targeting:
            self.has_targeting = False
        elif row <= 2 and self.has_thermal_vision:
            self.has_thermal_vision = False
        elif row <= 3 and head_weapons:
            self.remove_random_weapon(head_weapons)
        else:
            self.blind_actions = 2

    def apply_cockpit_critical(self, row):
        if row == 1:
            self.has_targeting = False
        elif row <= 3:
            self.remove_random_weapon(self.weapons)
        elif row == 4:
            self.has_optics = False
        elif row == 5:
            self.apply_control_damage(roll_dice("1d12"))
