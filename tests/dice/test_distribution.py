from collections import Counter
from math import fsum

import icepool
import numpy as np
import pytest
from icepool import d

from wreckoner.dice import parse
from wreckoner.dice.odds import odds
from wreckoner.errors import Refusal

ORACLES = {
    "100d10": lambda: 100 @ d(10),
    "3d100-5d60": lambda: 3 @ d(100) - 5 @ d(60),
    "3d100x2-4d100x2": lambda: (3 @ d(100)) * 2 - (4 @ d(100)) * 2,
    "2d6x1,000,000+1d4": lambda: (2 @ d(6)) * 1_000_000 + d(4),
    "20d6/1d4": lambda: (20 @ d(6)) // d(4),
    "10d10dh3": lambda: icepool.lowest(*[d(10)] * 10, keep=7),
}


@pytest.mark.parametrize("text", ORACLES)
def test_every_probability_matches_icepool_including_the_tails(text):
    oracle, result = ORACLES[text](), odds(text)
    assert list(result.distribution) == list(oracle.outcomes())
    probabilities = [float(probability) for probability in oracle.probabilities()]
    assert list(result.distribution.values()) == pytest.approx(probabilities, rel=1e-12, abs=0)
    assert result.mean == pytest.approx(float(oracle.mean()), abs=1e-9, rel=0)


def test_common_probabilities_are_correctly_rounded():
    assert odds("2d10").distribution[2] == 0.01
    assert odds("3d6x0").distribution == {0: 1.0}


@pytest.mark.parametrize(("text", "step"), [("3000d12", 1), ("500d6x2-500d6x2", 2)])
def test_totals_whose_probability_underflows_are_still_listed(text, step):
    result = odds(text)
    assert list(result.distribution) == list(range(result.min, result.max + 1, step))
    assert min(result.distribution.values()) == 0
    assert fsum(t * p for t, p in result.distribution.items()) == pytest.approx(result.mean, abs=1e-9, rel=0)


@pytest.mark.parametrize("text", ["100d100", "100d6kh50", "1d100000"])
def test_large_odds_within_the_work_limit_total_one(text):
    assert fsum(odds(text).distribution.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("text", ["1000d1000", "100d100kh50", "1d1000x1d1000x1d1000", "9d100000/1000"])
def test_odds_past_the_work_limit_are_refused(text):
    with pytest.raises(Refusal, match="work limit"):
        odds(text)


def test_mean_and_totals_are_computed_for_a_very_large_sum():
    dice = parse("1000d1000+5")
    assert (dice.mean(), dice.get_totals()) == (500_505, range(1005, 1_000_006))


@pytest.mark.parametrize("text", ["7", "2d6x10+5", "4d6kh3", "3d6kl1", "-1d6/2", "1d4x1d6", "50d2"])
def test_samples_follow_the_distribution(text):
    dice = parse(text)
    sample_counts = Counter(dice.sample(np.random.default_rng(1), 50_000))
    assert set(sample_counts) <= set(dice.get_totals())
    assert all(type(total) is int for total in sample_counts)
    for total, probability in dice.get_outcomes():
        assert sample_counts[total] / 50_000 == pytest.approx(probability, abs=0.01)


@pytest.mark.parametrize(
    ("text", "mean"), [("10000d12", 65_000), ("10000d100000x1000", 5.00005e11), ("10000d100kh5000", 377_500)]
)
def test_the_largest_rolls_can_be_sampled(text, mean):
    assert parse(text).sample(np.random.default_rng(1), 150) == pytest.approx([mean] * 150, rel=0.04)
