"""Ground `d20` mecha on the `d20` package. Disabled mecha take fire damage; tumbling is not simulated."""

from peers.fights import get_mean_and_maximum, pick_random_item, roll_dice

SPEEDS = ["stationary", "alley", "street", "highway", "all-out"]
MODIFIER = [0, 0, 1, 2, 4]
TURN_NUMBER = [0, 1, 2, 4, 8]
BURN_DC = {"large": 20, "huge": 18}


def roll_check(bonus, target_number):
    natural = roll_dice("2d10")
    return natural if natural == 20 or (natural > 2 and natural + bonus >= target_number) else 0


class Weapon:
    def __init__(self, sheet):
        self.dice, self.type = sheet["damage"], sheet["type"]
        self.mean = get_mean_and_maximum(self.dice)[0]
        self.threat, self.ammo = sheet.get("threat", 20), sheet.get("ammo")
        self.damage_divisor = 2 if self.type == "fire" else 1


class Mech:
    actions = 1

    def __init__(self, sheet):
        self.sheet, self.pilot = sheet, sheet["pilot"]
        self.hp, self.armor = sheet["hp"], sheet["armor"]
        self.speed = SPEEDS.index(sheet["speed"])
        self.occupants = [dict(person) for person in (self.pilot, *sheet.get("crew", []))]
        self.weapons = [Weapon(weapon) for weapon in sheet["weapons"]]
        self.fires = 0
        self.engine_out = False

    def roll_initiative(self):
        return roll_dice("2d10")

    def is_incapacitated(self):
        return self.hp <= 0 or self.occupants[0]["hp"] <= 0

    def get_hit_points(self):
        return self.hp

    def take_turn(self, target, round):
        usable = [weapon for weapon in self.weapons if weapon.ammo != 0]
        if not usable:
            return 0
        weapon = max(usable, key=lambda w: (w.mean - target.armor) / w.damage_divisor)
        bonus, defence = (
            self.pilot["attack"] - MODIFIER[self.speed],
            target.sheet["defence"] + MODIFIER[target.speed],
        )
        natural = roll_check(bonus, defence)
        if natural:
            critical = natural >= weapon.threat and roll_check(bonus, defence) > 0
            damage = roll_dice(weapon.dice) * (2 if critical else 1)
            target.apply_hit(damage, weapon.damage_divisor, weapon.type in ("fire", "explosion"), critical)
        if weapon.ammo:
            weapon.ammo -= 1
        return 1

    def apply_hit(self, damage, damage_divisor=1, ignites=False, critical=False):
        loss = max(0, damage - self.armor) // damage_divisor
        self.hp -= loss
        if loss and (critical or 2 * loss > self.sheet["hp"]) and self.hp > -self.sheet["hp"]:
            self.apply_system_hit(roll_dice("2d10"), loss)
        if ignites and loss >= 10 and not roll_check(0, 10 + loss):
            self.fires += 1

    def apply_system_hit(self, row, loss):
        if row <= 4 and self.speed:
            if roll_dice("2d10") + self.pilot["piloting"] - MODIFIER[self.speed] - 4 <= 5:
                self.apply_hit(roll_dice("2d6") * TURN_NUMBER[self.speed])
        elif 9 <= row <= 12:
            self.engine_out = True
        elif 13 <= row <= 16 and self.weapons:
            self.weapons.remove(pick_random_item(self.weapons))
        elif row >= 19 and (aboard := [person for person in self.occupants if person["hp"] > 0]):
            person = pick_random_item(aboard)
            person["hp"] -= loss // 2 if roll_check(person["reflex"], 15) else loss

    def end_round(self):
        if self.fires and self.hp > -self.sheet["hp"]:
            rolls = [roll_dice("1d10") for _ in range(self.fires)]
            self.hp -= sum(rolls)
            self.fires += rolls.count(10)
            for person in self.occupants:
                if person["hp"] > 0 and not roll_check(person["reflex"], BURN_DC[self.sheet["size"]]):
                    person["hp"] -= roll_dice("1d6")
        if self.engine_out and self.speed:
            self.speed -= 1
