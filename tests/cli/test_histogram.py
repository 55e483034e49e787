import pytest

from wreckoner.cli.reports.histogram import HISTOGRAM_ROW_COUNT, format_histogram


class CountingDict(dict):
    scan_count = 0

    def values(self):
        self.scan_count += 1
        return super().values()


def test_the_histogram_scans_the_distribution_once():
    probabilities = CountingDict.fromkeys(range(1, 1001), 0.001)
    assert len(list(format_histogram(probabilities))) == HISTOGRAM_ROW_COUNT
    assert probabilities.scan_count == 1


@pytest.mark.parametrize("expression", ["3000d12", "1d100000"])
def test_a_wide_distribution_fits_the_terminal_and_sums_to_100_percent(shell, expression):
    _, *rows = shell(f"odds dice {expression}").splitlines()
    assert 30 <= len(rows) <= HISTOGRAM_ROW_COUNT + 2
    assert sum(float(row.split("%")[0].split()[-1]) for row in rows) == pytest.approx(100, abs=0.2)
