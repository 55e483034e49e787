"""The odds of one command and the simulation of whole fights, using the rule functions of live play."""

from wreckoner.analysis.executors import local_pool
from wreckoner.analysis.probability.calculator import odds
from wreckoner.analysis.reports import Balance, Comparison, Odds, Simulation
from wreckoner.analysis.simulation.options import TACTICS, FightOptions
from wreckoner.analysis.simulation.simulator import replay, simulate, simulating
from wreckoner.analysis.simulation.sweeps import balance, balancing, compare, comparing, replay_trial

__all__ = [
    "TACTICS",
    "Balance",
    "Comparison",
    "FightOptions",
    "Odds",
    "Simulation",
    "balance",
    "balancing",
    "compare",
    "comparing",
    "local_pool",
    "odds",
    "replay",
    "replay_trial",
    "simulate",
    "simulating",
]
