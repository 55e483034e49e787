"""A reference enumeration for the exact odds. It applies every table row and branches on every amount."""

from collections import Counter

from msgspec.msgpack import encode

from wreckoner.engine.context import RuleContext


class NaiveContext(RuleContext):
    """A rule context that replays `answers`, then appends each roll's alternatives to `pending_paths`."""

    def start_run(self, answers, probability, pending_paths):
        self.answers, self.probability, self.pending_paths = answers, probability, pending_paths
        self.cursor, self.depth, self.hit, self.critical, self.outcomes = 0, 0, False, False, set()

    def branch_on_roll(self, dice, get_result):
        if self.cursor == len(self.answers):
            results = Counter()
            for total, probability in dice.get_outcomes():
                results[get_result(total)] += probability
            (first, first_probability), *others = results.items()
            self.pending_paths += [((*self.answers, other), self.probability * p) for other, p in others]
            self.answers, self.probability = (*self.answers, first), self.probability * first_probability
        self.cursor += 1
        return self.answers[self.cursor - 1]

    def roll(self, label, dice, unit):
        return self.branch_on_roll(dice, int)

    def roll_check_result(self, check, unit):
        return self.branch_on_roll(check.dice, check.get_result)

    def roll_margin(self, check, unit, thresholds):
        def get_margin(total):
            margin = total - check.required_roll
            return max([value for value in thresholds if value <= margin], default=min(thresholds) - 1)

        return self.branch_on_roll(check.dice, get_margin)

    def roll_table_row(self, table, unit):
        row = self.branch_on_roll(table.dice, table.get_row)
        self.outcomes.add((unit.name, f"{table.title}: {row.label}"))
        return row


def compute_naive_odds(state, command, target):
    """Return the probability of each statistic of the odds for `target`, with the keys of `flatten_odds`."""
    plan, context = state.game.plans[type(command)](state, command), NaiveContext(state)
    context.subject = plan.target
    points, pilot_points = target.get_hit_points(), target.get_pilot_hit_points()
    # By the encoded units: their states, and the probability of each set of outcomes so far.
    states = {b"": ([unit.dump_state() for unit in state.units], Counter({frozenset(): 1.0}))}
    for step in plan.steps or [plan.run]:
        successors = {}
        for unit_states, histories in states.values():
            pending_paths = [((), 1.0)]
            while pending_paths:
                for unit, unit_state in zip(state.units, unit_states, strict=True):
                    unit.load_state(unit_state)
                context.start_run(*pending_paths.pop(), pending_paths)
                step(context)
                outcomes = {name for unit_name, name in context.outcomes if unit_name == target.name}
                outcomes |= {name for name in ("hit", "critical") if getattr(context, name)}
                dumps = [unit.dump_state() for unit in state.units]
                _, next_histories = successors.setdefault(encode(dumps), (dumps, Counter()))
                for history, probability in histories.items():
                    next_histories[history | outcomes] += probability * context.probability
        states = successors
    probabilities_by_key = Counter()
    for unit_states, histories in states.values():
        target.load_state(unit_states[state.units.index(target)])
        flags = {
            target.get_operational_state(): target.get_operational_state() != "operational",
            "pilot_hurt": target.get_pilot_hit_points() < pilot_points,
            "pilot_killed": target.get_pilot_hit_points() <= 0,
            points - target.get_hit_points(): True,
        }
        names = [*target.get_conditions(), *[name for name, is_true in flags.items() if is_true]]
        for history, probability in histories.items():
            probabilities_by_key.update(dict.fromkeys([*names, *history], probability))
    return dict(probabilities_by_key)
