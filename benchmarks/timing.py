"""Timing and reporting shared by every benchmark."""

from collections.abc import Callable
from timeit import repeat


def measure_best_time(action: Callable[[], object], run_count: int = 5, call_count: int = 1) -> float:
    """Return the seconds per call of `action`, in the fastest of `run_count` batches of `call_count`."""
    return min(repeat(action, repeat=run_count, number=call_count)) / call_count


def report_comparison(
    name: str, measured_seconds: float, peer_name: str, peer_seconds: float, target: float | None = None
) -> bool:
    """Print one comparison of times in seconds, and return whether it met its target.

    `target` is the minimum speed as a multiple of the peer's: 10 is ten times as fast, and 1 / 1.5 is
    at most 1.5 times as long.
    """
    ratio = peer_seconds / measured_seconds
    is_target_met = target is None or ratio >= target
    verdict = (
        "no target" if target is None else f"target {target:.3g}x: {'met' if is_target_met else 'MISSED'}"
    )
    times = f"ours {_format_duration(measured_seconds)}, {peer_name} {_format_duration(peer_seconds)}"
    print(f"{name}: {times}, {ratio:.2f}x as fast, {verdict}")
    return is_target_met


def _format_duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.2f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.2f} us"
