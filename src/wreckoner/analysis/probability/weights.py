"""The probability of each state between the steps of a plan, as a distribution over the pool's total loss."""

from typing import Final

from wreckoner.engine.enumeration.branches import UNREAD_CONDITION, OutcomeProbabilities
from wreckoner.engine.enumeration.losses import LossNode

OutcomeKey = tuple[str, str]  # a unit's name and an outcome's name
Trace = tuple[bool, bool, tuple[OutcomeProbabilities, ...]]  # hit, critical, and the other outcomes
TOTAL_INDEX: Final = 0
HIT: Final = ("", "hit")
CRITICAL: Final = ("", "critical")


class OutcomeIndex:
    """Assigns outcome indexes from 1, in order of first occurrence. `TOTAL_INDEX` denotes all paths."""

    def __init__(self) -> None:
        self.indexes: dict[OutcomeKey, int] = {}
        self.condition_indexes: dict[str, int] = {}  # of the outcomes that stand for conditions
        self._probabilities_by_trace: dict[Trace, list[tuple[int, float]]] = {}

    def get_trace_outcomes(self, trace: Trace) -> list[tuple[int, float]]:
        """Return the index of each outcome in `trace`, with its probability of occurring at least once."""
        probabilities = self._probabilities_by_trace.get(trace)
        if probabilities is None:
            hit, critical, outcome_sets = trace
            outcomes = {key: 1.0 for key, has_occurred in ((HIT, hit), (CRITICAL, critical)) if has_occurred}
            for outcome_set in outcome_sets:
                for name, probability in outcome_set.probabilities.items():
                    prior_probability = outcomes.get((outcome_set.unit, name), 0.0)
                    outcomes[outcome_set.unit, name] = (
                        prior_probability + (1 - prior_probability) * probability
                    )
            probabilities = self._probabilities_by_trace[trace] = [
                (self.indexes.setdefault(key, len(self.indexes) + 1), probability)
                for key, probability in outcomes.items()
            ]
            for owner, name in outcomes:
                if owner == UNREAD_CONDITION:
                    self.condition_indexes[name] = self.indexes[owner, name]
        return probabilities


class StateWeights:
    """The weights before the first random step: one state, with no loss and no outcome."""

    def get_outcome_totals(self) -> list[float]:
        """Return the probability that each outcome has occurred so far, by outcome index."""
        return [1.0]

    def compute_joint_probabilities(self, state_index: int, nodes: list[LossNode]) -> list[list[float]]:
        """Return, for each of `nodes`, the probability of the state, that node's rolls and each outcome."""
        return [[sum(node.get_distribution().values())] for node in nodes]

    def compute_loss_distribution(self, node: LossNode, factors: dict[int, float]) -> dict[int, float]:
        """Return the loss distribution at `node`, summed over states, weighted by `factors[index]`."""
        factor = factors[0]
        return {loss: factor * probability for loss, probability in node.get_distribution().items()}
