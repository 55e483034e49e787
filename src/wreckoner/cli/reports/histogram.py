"""Formats a probability distribution as horizontal bars."""

from collections.abc import Iterator

from wreckoner.cli import output
from wreckoner.cli.output import style_text

HISTOGRAM_ROW_COUNT = 40
BAR_WIDTH = 40


def format_histogram(probabilities: dict[int, float], row_count: int = HISTOGRAM_ROW_COUNT) -> Iterator[str]:
    """Yield a bar for each of `row_count` bins of totals, and one for each low-probability tail."""
    totals = sorted(probabilities)
    visibility_threshold = max(probabilities.values()) / 1000
    visible_indexes = [
        index for index, total in enumerate(totals) if probabilities[total] >= visibility_threshold
    ]
    start, end = (
        (visible_indexes[0], visible_indexes[-1] + 1) if len(totals) > row_count else (0, len(totals))
    )
    bin_size = -(-(end - start) // row_count)
    bins = [
        totals[:start],
        *(totals[i : min(i + bin_size, end)] for i in range(start, end, bin_size)),
        totals[end:],
    ]
    bars = {
        f"{bin_totals[0]:,}" + f" to {bin_totals[-1]:,}" * (len(bin_totals) > 1): sum(
            probabilities[total] for total in bin_totals
        )
        for bin_totals in bins
        if bin_totals
    }
    width, max_probability = max(map(len, bars)), max(bars.values())
    for label, probability in bars.items():
        bar = style_text(output.format_bar(probability / max_probability, BAR_WIDTH), "good")
        yield f"{label:>{width}} {probability:7.2%} {bar}"
