import doctest
import pickle
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from wreckoner.dice import create_dice, parse
from wreckoner.dice.odds import odds
from wreckoner.errors import Refusal

MANUAL_PATH = Path(__file__).parents[2] / "docs" / "dice.md"

# expression | canonical text | minimum | maximum | mean
VALID_NOTATION = """
1d20 | 1d20 | 1 | 20 | 21/2
d20 | 1d20 | 1 | 20 | 21/2
d6 | 1d6 | 1 | 6 | 7/2
2d10 | 2d10 | 2 | 20 | 11
2D6 | 2d6 | 2 | 12 | 7
3d8 | 3d8 | 3 | 24 | 27/2
1d3 | 1d3 | 1 | 3 | 2
1d1 | 1d1 | 1 | 1 | 1
5d20 | 5d20 | 5 | 100 | 105/2
1d100 | 1d100 | 1 | 100 | 101/2
d100 | 1d100 | 1 | 100 | 101/2
d% | 1d100 | 1 | 100 | 101/2
0 | 0 | 0 | 0 | 0
0d6 | 0 | 0 | 0 | 0
1d6+1 | 1d6+1 | 2 | 7 | 9/2
3d8 + 2 | 3d8+2 | 5 | 26 | 31/2
3d6+10 | 3d6+10 | 13 | 28 | 41/2
1d4-1 | 1d4-1 | 0 | 3 | 3/2
1d6-6 | 1d6-6 | -5 | 0 | -5/2
1d4–1 | 1d4-1 | 0 | 3 | 3/2
-2d4 | -2d4 | -8 | -2 | -5
-1d6 | -1d6 | -6 | -1 | -7/2
3d10+1d10 | 3d10+1d10 | 4 | 40 | 22
2d6+5 + d8 | 2d6+5+1d8 | 8 | 25 | 33/2
2D6x10 | 2d6x10 | 20 | 120 | 70
1D4x10+5 | 1d4x10+5 | 15 | 45 | 30
1d8x13 | 1d8x13 | 13 | 104 | 117/2
1d6x5 | 1d6x5 | 5 | 30 | 35/2
2d6×5 | 2d6x5 | 10 | 60 | 35
1D6x1,000 | 1d6x1000 | 1000 | 6000 | 3500
2D6x10 M.D. | 2d6x10 | 20 | 120 | 70
1d6*10 | 1d6x10 | 10 | 60 | 35
(1d4+1)*10 | (1d4+1)x10 | 20 | 50 | 35
1d4*1d6 | 1d4x1d6 | 1 | 24 | 35/4
1d6/2 | 1d6/2 | 0 | 3 | 3/2
3d6//2 | 3d6/2 | 1 | 9 | 5
floor(3d6/2) | 3d6/2 | 1 | 9 | 5
4d6kh3 | 4d6kh3 | 3 | 18 | 15869/1296
4d6k3 | 4d6kh3 | 3 | 18 | 15869/1296
4d6dl1 | 4d6kh3 | 3 | 18 | 15869/1296
2d20kh1 | 2d20kh1 | 1 | 20 | 553/40
2d20kh | 2d20kh1 | 1 | 20 | 553/40
4D6+6 M.D. | 4d6+6 | 10 | 30 | 20
1d6 S.D.C. | 1d6 | 1 | 6 | 7/2
4d6DD | 4d6 | 4 | 24 | 14
2d4x10 DDP | 2d4x10 | 20 | 80 | 50
1,000 DAP | 1000 | 1000 | 1000 | 1000
1d4\u00a0−\u00a01 | 1d4-1 | 0 | 3 | 3/2
1d20 + -1 | 1d20-1 | 0 | 19 | 19/2
1d6--1 | 1d6+1 | 2 | 7 | 9/2
1d6*-1 | 1d6x(-1) | -6 | -1 | -7/2
-1d6/2 | -1d6/2 | -3 | -1 | -2
-(1d6/2) | -(1d6/2) | -3 | 0 | -3/2
10-(1d4-1) | 10-(1d4-1) | 7 | 10 | 17/2
1d6/2x2 | 1d6/2x2 | 0 | 6 | 3
12/1d4 | 12/1d4 | 3 | 12 | 25/4
2d20kl | 2d20kl1 | 1 | 20 | 287/40
4d6dh1 | 4d6kl3 | 3 | 18 | 11347/1296
4d6kh4 | 4d6 | 4 | 24 | 14
"""

INVALID_NOTATION_BY_CAUSE = {
    "nothing to roll": ["", "  "],
    "no number of sides": ["d", "2d"],
    "zero sides": ["6d0", "d00"],
    "are missing": ["2d6+", "()", "x10", "2d6*"],
    "never closed": ["(2d6+1"],
    "never opened": ["2d6+1)"],
    "divisor": ["1d6/0", "1d6/(1d4-1)", "1d6/(1d2x2-3)"],
    "exploding": ["1d6!", "1d6x", "1d6xo", "1d6x>5", "1d6x+2", "1d6x - 2", "(1d6x)", "1d6e6"],
    "rerolls": ["1d20rr<21", "1d10rr1", "2d6ro1", "2d6r1"],
    "minimums": ["8d6mi2", "6d6min2", "2d6max4", "max(1,1d4-1)"],
    "Fate": ["4dF"],
    "success counts": ["5d10>7", "5d10cs>7"],
    "variables": ["1d8+@magic"],
    "labels": ["2d6[fire]", "1d6 # fire"],
    "inline rolls": ["[[/r d8]]", "/r 1d20"],
    "operator is missing": ["2d6 3", "2d6 1d8", "2(1d6)", "1d6x1 000", "2d20kh 2"],
    "dice follow dice": ["4d6d1", "2d6 d8"],
    "comma": ["1,5", "1d6,100", "1d6x1,0000", "0,500", "1d6+1,200d6"],
    "decimals": ["1d6x1.5", "1d6x1.000", ".5"],
    "digits 0 to 9": ["２d６", "2d٦", "1d6²", "1d6+½"],
    "powers": ["1d6**2", "1d6^2"],
    "computed": ["(1+2)d6", "2d(3+3)"],
    "functions": ["ceil(1d6/2)"],
    "last step": ["floor(1d6/2*2)", "floor(1d6/2+1d6/2)", "floor(6/(1d4/2+1))"],
    "drop dice with dl": ["4d6pl1"],
    "one keep or drop": ["4d6kh3kl2", "(4d6)kh3"],
    "cannot keep": ["2d6kh3", "2d6kh0"],
    "cannot drop": ["2d6dl2"],
    "not dice notation": ["Grenade", "1d6 fire", "1d6 MD + 1d6 SDC"],
    "10,000 dice": ["10001d6", "6000d6+6000d6"],
    "100,000 sides": ["9999999d999999999", "1d100001"],
    "200 characters": ["1+" * 100 + "1", "9" * 100_000, "d6+" * 60 + "1"],
    "limit of 20": ["(" * 21 + "1" + ")" * 21],
    "1,000,000,000,000": ["1d6x1000000x1000000", "9" * 13],
}


@pytest.mark.parametrize("row", VALID_NOTATION.strip().splitlines())
def test_valid_notation_parses_to_its_canonical_text_bounds_and_mean(row):
    text, canonical, low, high, mean = row.split(" | ")
    result = odds(text)
    assert (result.dice, result.min, result.max) == (canonical, int(low), int(high))
    assert result.mean == pytest.approx(float(Fraction(mean)), abs=1e-9)


@pytest.mark.parametrize("cause", INVALID_NOTATION_BY_CAUSE)
def test_unsupported_notation_is_refused_with_its_cause(cause):
    for text in INVALID_NOTATION_BY_CAUSE[cause]:
        with pytest.raises(Refusal, match=cause):
            parse(text)


def test_a_refusal_does_not_echo_terminal_escapes():
    with pytest.raises(Refusal) as refusal:
        parse("1d6\x1b[2J")
    assert "\x1b" not in str(refusal.value)


def test_groups_keep_their_written_order_and_take_one_total_each():
    dice = parse("1d10 - 4d6dl1x10 + d3")
    assert [(g.text, g.count, g.low, g.high) for g in dice.groups] == [
        ("1d10", 1, 1, 10),
        ("4d6kh3", 4, 3, 18),
        ("1d3", 1, 1, 3),
    ]
    assert (dice.count, dice.is_flat, dice.evaluate([7, 12, 2])) == (5, False, -111)
    with pytest.raises(ValueError, match="takes 3 totals"):
        dice.evaluate([7, 12, 2, 1])


def test_a_roll_shows_every_face_and_totals_the_kept_ones():
    high, low = parse("4d6kh3+4d6kl1").groups
    assert (high.sum_kept_faces([2, 6, 1, 5]), low.sum_kept_faces([2, 6, 1, 5])) == (13, 1)
    rolls = [high.roll(random.Random(seed)) for seed in range(30)]
    assert {len(faces) for faces in rolls} == {4}
    assert {face for faces in rolls for face in faces} == {1, 2, 3, 4, 5, 6}


def test_zero_dice_evaluate_to_a_constant_zero():
    dice = create_dice(0, 6)
    assert (dice.text, dice.count, dice.is_flat, dice.evaluate([])) == ("0", 0, True, 0)


def test_resizing_changes_only_the_sides():
    assert parse("4d8kh3x8+1d6").resize_dice(lambda sides: sides - 2).text == "4d6kh3x8+1d4"


def test_foundry_text_neither_explodes_nor_keeps_fractions():
    assert parse("2d6x10+(1d6+1)/2x3").foundry == "2d6*10+floor((1d6+1)/2)*3"


def test_spellings_and_pickles_share_one_object():
    parse.cache_clear()
    assert pickle.loads(pickle.dumps(parse("D%"))) is parse("1d100")


def test_common_dice_import_no_slow_library():
    script = (
        "import sys; from wreckoner.dice import parse;"
        "[parse(text).get_outcomes() for text in ('2d10', 'd%', '10d10', '2d6x10+1d4')];"
        "print({'numpy', 'icepool', 'msgspec', 'dataclasses'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_manuals_examples_are_correct():
    rows = re.findall(
        r"^\| `(.+?)` \|.*\| (-?\d+) to (-?\d+) \|$", MANUAL_PATH.read_text("utf-8"), re.MULTILINE
    )
    assert len(rows) > 10
    for text, low, high in rows:
        assert (parse(text).low, parse(text).high) == (int(low), int(high))
    result = doctest.testfile(str(MANUAL_PATH), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
