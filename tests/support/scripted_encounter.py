"""An encounter with scripted dice. A test fails if a rule needs more dice, or leaves any unused."""

from wreckoner import Encounter


class ScriptedEncounter:
    def __init__(self, game_id, rulings=None, house=None, **units):
        """Each keyword in `units` is a unit's name, and its value is the sheet as a dict."""
        self.encounter = Encounter.new(game_id, rulings=rulings, house=house, seed=0)
        if units:
            self.encounter.add(*({**sheet, "name": name} for name, sheet in units.items()))

    def do(self, command, /, dice=(), **fields):
        result = self.encounter.do(command, dice=dice, **fields)
        unscripted_rolls = [f"{roll.label} ({roll.dice})" for roll in result.rolls if roll.source != "typed"]
        assert not unscripted_rolls, f"the rule also asked for {unscripted_rolls}"
        return result

    def attack(self, attacker, target, dice=(), **fields):
        return self.do("attack", dice, attacker=attacker, target=target, **fields)

    def hit(self, target, damage, dice=(), **fields):
        return self.do("hit", dice, target=target, damage=damage, **fields)

    def wait(self, time, dice=(), **fields):
        return self.do("wait", dice, time=time, **fields)

    def set(self, target, **values):
        """Run the `set` command. `__` in a keyword is converted to `.` in the field name."""
        return self.do("set", target=target, values={k.replace("__", "."): v for k, v in values.items()})

    def __getitem__(self, name):
        """Return the status of the unit `name`."""
        return self.encounter.status().units[name]

    def get_effect_kinds(self, name):
        """Return the type id of each effect on the unit `name`, oldest first."""
        return [effect.kind for effect in self[name].effects]
