import itertools
import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from wreckoner.dice import parse
from wreckoner.errors import Refusal

deterministic_settings = settings(derandomize=True, database=None, deadline=None, max_examples=200)

TOKENS = [*"0126d%x*/+-(),. k!", "d6", "2d4", "kh", "dl", "floor(", "1,000", "M.D.", "–"]
token_sequences = st.lists(st.sampled_from(TOKENS), max_size=10).map("".join)


@st.composite
def generate_groups(draw):
    """Return a group's text, and its kept total for every combination of faces."""
    count, sides = draw(st.integers(1, 3)), draw(st.integers(1, 4))
    keep_count = draw(st.integers(1, count))
    suffix, kept_slice = draw(
        st.sampled_from(
            [
                ("", slice(None)),
                (f"kh{keep_count}", slice(-keep_count, None)),
                (f"kl{keep_count}", slice(keep_count)),
                (f"dl{keep_count - 1}", slice(keep_count - 1, None)),
                (f"dh{keep_count - 1}", slice(count - keep_count + 1)),
            ]
        )
    )
    face_combinations = itertools.product(range(1, sides + 1), repeat=count)
    return f"{count}d{sides}{suffix}", Counter(sum(sorted(faces)[kept_slice]) for faces in face_combinations)


# A shape is arithmetic with {} for each group, which Python evaluates as the oracle.
expression_templates = st.recursive(
    st.sampled_from(["{}", "{}", "{}", "0", "1", "3", "10"]),
    lambda part: (
        st.tuples(part, st.sampled_from("+-*/"), part).map("".join)
        | st.tuples(part, st.sampled_from("+-*/"), part).map(lambda parts: f"({''.join(parts)})")
        | part.map(lambda text: f"-{text}")
    ),
    max_leaves=5,
)


def try_parse(text):
    try:
        return parse(text)
    except Refusal:
        return None


@deterministic_settings
@given(st.text() | token_sequences)
def test_any_text_gives_dice_or_a_refusal(text):
    dice = try_parse(text)
    assert dice is None or (dice.low <= dice.high and parse(dice.text).text == dice.text)


@deterministic_settings
@given(expression_templates, st.data())
def test_bounds_and_distribution_match_brute_force(shape, data):
    dice_groups = [data.draw(generate_groups()) for _ in range(shape.count("{}"))]
    dice = try_parse(shape.format(*(text for text, _ in dice_groups)))
    assume(dice)
    compiled_expression = compile(
        shape.replace("/", "//").format(*(f"t[{i}]" for i in range(len(dice_groups)))), "", "eval"
    )
    outcome_counts = Counter()
    for combination in itertools.product(*(totals.items() for _, totals in dice_groups)):
        totals = [total for total, _ in combination]
        result = eval(compiled_expression, {"t": totals})
        assert dice.evaluate(totals) == result
        outcome_counts[result] += math.prod(count for _, count in combination)
    assert (dice.low, dice.high, list(dice.get_totals())) == (
        min(outcome_counts),
        max(outcome_counts),
        sorted(outcome_counts),
    )
    assert dict(dice.get_outcomes()) == pytest.approx(
        {t: n / outcome_counts.total() for t, n in outcome_counts.items()}
    )
    mean = Fraction(sum(t * n for t, n in outcome_counts.items()), outcome_counts.total())
    assert dice.mean() == pytest.approx(float(mean), abs=1e-9, rel=0)


@deterministic_settings
@given(expression_templates)
def test_canonical_and_foundry_text_round_trip(shape):
    dice = try_parse(shape.replace("{}", "D4"))
    assume(dice)
    parse.cache_clear()
    assert parse(dice.text).text == parse(dice.foundry).text == dice.text
