"""A short seeded run of the fuzzer."""

import pytest
from fuzz.fuzzer import TARGETS, run_case


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_input_is_parsed_or_refused_and_never_crashes(target):
    accepted = [run_case(target, seed) for seed in range(120)]
    assert 0 < sum(accepted) < len(accepted)
