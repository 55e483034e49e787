"""The limits on a single dice expression. docs/dice.md documents the same values."""

from typing import Final

MAX_LENGTH: Final = 200
MAX_NESTING: Final = 20
MAX_DICE: Final = 10_000
MAX_SIDES: Final = 100_000
# Holds for every step of the arithmetic, so totals are exact in NumPy's integers and in a browser.
MAX_RESULT: Final = 1_000_000_000_000

# These two limit only the exact distribution. A step is about one pair of totals combined in Python.
MAX_TOTALS: Final = 100_000
MAX_STEPS: Final = 2_000_000
