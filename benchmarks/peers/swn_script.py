"""Light `swn` mechs on the `d20` package. Rolls that cannot affect the winner are made but discarded."""

from peers.fights import get_mean_and_maximum, pick_random_item, roll_dice

SAVES = {"projectile": "physical", "explosive": "evasion", "energy": "tech", "other": "luck"}


class Weapon:
    def __init__(self, sheet, pilot):
        self.dice = sheet["damage"]
        self.mean, self.maximum = get_mean_and_maximum(self.dice)
        self.type = sheet.get("type", "other")
        self.ap = sheet.get("ap", 0)
        self.ammo = sheet.get("ammo")
        self.melee = sheet.get("melee", False)
        self.guided = sheet.get("needs_targeting", False)
        skill = pilot["skills"].get("melee" if self.melee else "gunnery", 0)
        attribute = max(pilot.get("str_mod" if self.melee else "int_mod", 0), pilot.get("dex_mod", 0))
        self.to_hit = pilot["attack"] + skill + attribute
        self.bonus = 2 if self.melee else attribute
        self.critical = 20 - skill if self.melee else 20
        self.damage_level = 0
        self.ready_round = 0


class Mech:
    actions = 1

    def __init__(self, sheet):
        self.pilot = sheet["pilot"]
        self.hp, self.pilot_hp = 2 * sheet["base_hp"], self.pilot["hp"]
        self.armor, self.ac = sheet["armor"], sheet["ac"] - self.pilot["skills"].get("exosuit", 0)
        self.weapons = [Weapon(weapon, self.pilot) for weapon in sheet["weapons"]]
        self.systems = [system for system in sheet.get("systems", []) if system["power"] >= 2]
        self.cargo = len(sheet.get("cargo", []))
        self.torn = self.blind = self.no_targeting = False
        self.lost_actions = 0

    def roll_initiative(self):
        return roll_dice("1d8") + self.pilot.get("dex_mod", 0)

    def is_incapacitated(self):
        return self.hp <= 0 or self.pilot_hp <= 0

    def get_hit_points(self):
        return self.hp

    def end_round(self):
        pass

    def get_target_number(self, weapon, target):
        sensor_penalty = -2 if self.blind and not any(system.get("sensor") for system in self.systems) else 0
        return min(max(20 - weapon.to_hit - sensor_penalty - target.ac, 2), 20)

    def score_weapon(self, weapon, target):
        margin = weapon.bonus - max(0, target.armor - weapon.ap)
        return max(weapon.mean + margin, (weapon.maximum + margin) / 4) * (
            21 - self.get_target_number(weapon, target)
        )

    def take_turn(self, target, round):
        if self.lost_actions:
            self.lost_actions -= 1
            return 0
        usable = [
            w
            for w in self.weapons
            if w.damage_level < 2
            and w.ammo != 0
            and w.ready_round <= round
            and not (w.guided and self.no_targeting)
        ]
        selected_weapons = [w for w in usable if not w.melee]
        for blade in (w for w in usable if w.melee):
            if not selected_weapons or self.score_weapon(blade, target) > sum(
                self.score_weapon(w, target) for w in selected_weapons
            ):
                selected_weapons = [blade]
        for weapon in selected_weapons:
            natural = roll_dice("1d20")
            if natural >= self.get_target_number(weapon, target):
                target.apply_hit(weapon, natural >= weapon.critical)
            if weapon.ammo:
                weapon.ammo -= 1
            if not weapon.melee:
                weapon.ready_round = round + 2
        return len(selected_weapons)

    def roll_save(self, name):
        return roll_dice("1d20") >= self.pilot.get("saves", {}).get(name, 15)

    def apply_damage(self, weapon, bonus):
        damage_dealt = max(0, roll_dice(weapon.dice) + bonus - max(0, self.armor - weapon.ap))
        self.hp = max(0, self.hp - damage_dealt)
        return damage_dealt

    def apply_hit(self, weapon, critical):
        was_operational = self.hp > 0
        damage_dealt = self.apply_damage(weapon, weapon.bonus)
        self.cargo -= sum(roll_dice("1d100") <= 75 for _ in range(self.cargo))
        if critical and not damage_dealt:
            self.armor = max(0, self.armor - 1)
        elif critical and not self.roll_save(SAVES[weapon.type]):
            self.apply_critical(weapon)
        if was_operational and self.hp == 0:
            self.pilot_hp = (self.pilot_hp + 3) // 4 if self.roll_save("physical") else 0

    def apply_critical(self, source_weapon):
        row = roll_dice("1d6")
        if row == 1:
            self.armor = max(0, self.armor - roll_dice("1d4"))
            self.ac += self.torn
            self.torn = True
        elif row == 2 and (
            remaining_weapons := [weapon for weapon in self.weapons if weapon.damage_level < 3]
        ):
            weapon = pick_random_item(remaining_weapons)
            weapon.damage_level += 1
            weapon.to_hit -= 2
            weapon.bonus -= 2
        elif row == 4:
            self.apply_system_hit(roll_dice("1d4"))
        elif row == 5:
            subtable_row = roll_dice("1d4")
            self.blind |= subtable_row == 1
            self.no_targeting |= subtable_row == 2
        elif row == 6 and (subtable_row := roll_dice("1d4")) >= 3:
            self.pilot_hp -= roll_dice(
                "1d4" if subtable_row == 3 else f"{source_weapon.dice.split('d')[0]}d6"
            )

    def apply_system_hit(self, row):
        loaded = [w for w in self.weapons if w.ammo or (w.ammo is None and w.type == "projectile")]
        if row == 1 or (row == 4 and not self.systems):
            self.lost_actions += 1
        elif row == 2 and loaded:
            weapon = pick_random_item(loaded)
            weapon.ammo = 0 if weapon.type == "explosive" and weapon.ammo == 1 else 1
            if weapon.type == "explosive":
                self.apply_damage(weapon, 0)
        elif row == 3:
            for weapon in (w for w in self.weapons if w.type == "energy"):
                count, sides = weapon.dice.split("d")
                weapon.dice = f"{count}d{max(4, int(sides) - 2)}"
                weapon.mean, weapon.maximum = get_mean_and_maximum(weapon.dice)
        elif row == 4:
            self.systems.remove(max(self.systems, key=lambda system: system["power"]))
