"""Arithmetic on weights: unnormalized probabilities, which the caller divides by their sum at the end.

Weights are rescaled only by powers of two, so the results for small dice are correctly rounded.
"""

from collections.abc import Callable
from math import frexp, ldexp
from operator import add
from typing import Final

lazy import numpy as np

Weights = dict[int, float]

_MAX_PYTHON_PAIRS: Final = 10_000  # up to this, pure Python is faster than importing NumPy
_PAIRS_PER_STEP: Final = 700  # the pairs that NumPy multiplies in the time of one Python step
_CHUNK_SIZE: Final = 2048  # stays in the processor's cache, and under the size at which BLAS starts threads
_SCALE_FACTOR: Final = 2.0**500  # keeps products out of the subnormal range, where arithmetic is slow


def combine_weights(apply: Callable[[int, int], int], left: Weights, right: Weights) -> Weights:
    """Return the weights of `apply` over every pair of totals from `left` and `right`."""
    result: Weights = {}
    for left_total, left_weight in left.items():
        for right_total, right_weight in right.items():
            total = apply(left_total, right_total)
            result[total] = result.get(total, 0.0) + left_weight * right_weight
    return result


def convolve(left: list[float], right: list[float]) -> list[float]:
    """Return the weights of a sum. `left` and `right` are the weights of consecutive totals."""
    if len(left) * len(right) <= _MAX_PYTHON_PAIRS:
        return _rescale_weights(
            list(combine_weights(add, dict(enumerate(left)), dict(enumerate(right))).values())
        )
    # Direct, not by FFT, whose rounding error would exceed the tail weights and could make them negative.
    left_array, right_array = np.array(left) * _SCALE_FACTOR, np.array(right) * _SCALE_FACTOR
    result = np.zeros(len(left_array) + len(right_array) - 1)
    for start in range(0, len(right_array), _CHUNK_SIZE):
        chunk = np.convolve(left_array, right_array[start : start + _CHUNK_SIZE])
        result[start : start + len(chunk)] += chunk
    return _rescale_weights((result / _SCALE_FACTOR**2).tolist())


def estimate_convolution_steps(left_length: int, right_length: int) -> int:
    """Return the estimated step count of `convolve` for input lists of the given lengths."""
    return (
        min(left_length * right_length, _MAX_PYTHON_PAIRS)
        + left_length * right_length // _PAIRS_PER_STEP
        + 2 * (left_length + right_length)
    )


def compute_sum_weights(count: int, sides: int) -> list[float]:
    """Return the weights of the sum of `count` dice, in ascending order of total."""
    die_weights = _rescale_weights([1.0] * sides)
    if count == 1:
        return die_weights
    half_weights = compute_sum_weights(count // 2, sides)
    even_weights = convolve(half_weights, half_weights)
    return convolve(even_weights, die_weights) if count % 2 else even_weights


def estimate_sum_steps(count: int, sides: int) -> int:
    if count == 1:
        return sides
    half_length = count // 2 * (sides - 1) + 1
    odd_die_steps = estimate_convolution_steps(2 * half_length, sides) if count % 2 else 0
    return (
        estimate_sum_steps(count // 2, sides)
        + estimate_convolution_steps(half_length, half_length)
        + odd_die_steps
    )


def _rescale_weights(weights: list[float]) -> list[float]:
    scale = ldexp(1.0, -frexp(sum(weights))[1])
    return [weight * scale for weight in weights]
