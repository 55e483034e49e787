"""The weights of a volley's states as matrices, so that a damage roll is one matrix product for each state.

A command with one random step does not import this module, and so does not load numpy.
"""

from contextlib import AbstractContextManager
from typing import Final

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from wreckoner.analysis.probability.weights import TOTAL_INDEX, OutcomeIndex, StateWeights, Trace
from wreckoner.engine.enumeration.budget import BudgetExceededError
from wreckoner.engine.enumeration.losses import LossNode

type Matrix = NDArray[np.float64]
type Losses = NDArray[np.intp]
# The probability of each trace, by loss node and successor state's index, from one state.
type Transitions = dict[LossNode, dict[int, dict[Trace, float]]]
MAX_CELL_COUNT: Final = 20_000_000  # of the matrices of one step, which limits their memory to 160 MB
THREADPOOL_CONTROLLER: Final = ThreadpoolController()


def limit_blas_threads() -> AbstractContextManager[object]:
    """Limit BLAS to one thread. Under CPU load, multithreading slows small matrix products severalfold."""
    limit: AbstractContextManager[object] = THREADPOOL_CONTROLLER.limit(limits=1, user_api="blas")
    return limit


class MatrixWeights(StateWeights):
    """Row `i` of a state's matrix is the joint probability of the state, outcome `i` and each total loss.

    Its columns are the total losses in the mask of the state's root node.
    """

    def __init__(self, matrices: list[Matrix]) -> None:
        self._matrices = matrices
        self._cell_count = 0
        self._losses: dict[LossNode, Losses] = {}
        self._transition_matrices: dict[LossNode, Matrix] = {}
        self._node_probabilities: dict[LossNode, Matrix] = {}

    @classmethod
    def create_initial(cls) -> MatrixWeights:
        return cls([np.ones((1, 1))])

    def _reserve_cells(self, cell_count: int) -> None:
        self._cell_count += cell_count
        if self._cell_count > MAX_CELL_COUNT:
            raise BudgetExceededError

    def _get_losses(self, node: LossNode) -> Losses:
        """Return the total losses in the mask of `node`, ascending."""
        if node not in self._losses:
            mask_bytes = node.mask.to_bytes((node.mask.bit_length() + 7) // 8, "little")
            bits = np.unpackbits(np.frombuffer(mask_bytes, np.uint8), bitorder="little")
            self._losses[node] = np.flatnonzero(bits)
        return self._losses[node]

    def _get_transition_matrix(self, parent: LossNode, node: LossNode) -> Matrix:
        """Return the conditional probability of each total loss of `node`, given each loss of `parent`."""
        if node not in self._transition_matrices:
            parent_losses, losses, band = self._get_losses(parent), self._get_losses(node), node.band
            self._reserve_cells(
                len(parent_losses) * max(len(losses), 0 if band is None else len(band.losses))
            )
            if band is None:
                matrix = np.ones(len(parent_losses))
            else:
                max_loss = node.regions.max_loss
                band_losses = [min(loss, max_loss) for loss in band.losses]
                sums = np.minimum(np.add.outer(parent_losses, band_losses), max_loss)
                rows, rolls = np.nonzero((sums >= losses[0]) & (sums <= losses[-1]))
                cells = rows * len(losses) + np.searchsorted(losses, sums[rows, rolls])
                probabilities = np.array(band.probabilities)[rolls]
                cell_count = len(parent_losses) * len(losses)
                matrix = np.bincount(cells, probabilities, cell_count).astype(np.float64, copy=False)
            self._transition_matrices[node] = matrix.reshape(-1, len(losses))
        return self._transition_matrices[node]

    def _apply_rolls(self, matrix: Matrix, node: LossNode, results: dict[LossNode, Matrix]) -> Matrix:
        """Return `matrix` after the rolls from the root to `node`. `results` caches it for each node."""
        parent = node.parent
        if parent is None:
            return matrix
        if node not in results:
            results[node] = self._apply_rolls(matrix, parent, results) @ self._get_transition_matrix(
                parent, node
            )
        return results[node]

    def _get_node_probabilities(self, node: LossNode) -> Matrix:
        """Return the probability of the rolls from the root to `node`, given each of the root's losses."""
        if node not in self._node_probabilities:
            probabilities, child = np.ones(len(self._get_losses(node))), node
            while (parent := child.parent) is not None:
                probabilities, child = self._get_transition_matrix(parent, child) @ probabilities, parent
            self._node_probabilities[node] = probabilities
        return self._node_probabilities[node]

    def get_outcome_totals(self) -> list[float]:
        totals: list[float] = np.sum([matrix.sum(axis=1) for matrix in self._matrices], axis=0).tolist()
        return totals

    def compute_joint_probabilities(self, state_index: int, nodes: list[LossNode]) -> list[list[float]]:
        node_probabilities = np.array([self._get_node_probabilities(node) for node in nodes])
        joint_probabilities: list[list[float]] = (node_probabilities @ self._matrices[state_index].T).tolist()
        return joint_probabilities

    def compute_loss_distribution(self, node: LossNode, factors: dict[int, float]) -> dict[int, float]:
        totals = np.array([self._matrices[state_index][TOTAL_INDEX] for state_index in factors])
        probabilities = self._apply_rolls(np.array(list(factors.values())) @ totals, node, {})
        return dict(zip(self._get_losses(node).tolist(), probabilities.tolist(), strict=True))

    def apply_step(
        self, transitions_by_state: list[Transitions], successor_roots: list[LossNode], outcomes: OutcomeIndex
    ) -> MatrixWeights:
        """Return the weights after a step. `outcomes` must already index every trace of that step."""
        row_count = len(outcomes.indexes) + 1
        column_counts = [len(self._get_losses(root)) for root in successor_roots]
        self._reserve_cells(row_count * sum(column_counts))
        matrices = [np.zeros((row_count, column_count)) for column_count in column_counts]
        for matrix, transitions in zip(self._matrices, transitions_by_state, strict=True):
            results: dict[LossNode, Matrix] = {}
            for node, traces_by_successor in transitions.items():
                successor_losses = self._get_losses(successor_roots[next(iter(traces_by_successor))])
                columns = np.searchsorted(successor_losses, self._get_losses(node))
                occurred = np.zeros((row_count, len(successor_losses)))
                occurred[: len(matrix), columns] = self._apply_rolls(matrix, node, results)
                not_occurred = occurred[TOTAL_INDEX] - occurred
                for successor_index, traces in traces_by_successor.items():
                    occurring = [0.0] * row_count
                    for trace, probability in traces.items():
                        for index, conditional_probability in outcomes.get_trace_outcomes(trace):
                            occurring[index] += probability * conditional_probability
                    matrices[successor_index] += sum(traces.values()) * occurred
                    matrices[successor_index] += np.array(occurring)[:, None] * not_occurred
        return MatrixWeights(matrices)
