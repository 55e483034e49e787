"""Checks that roster reading time is linear in the row count. Run: python benchmarks/rosters.py"""

import csv
import io
import sys
from functools import partial

from timing import measure_best_time, report_comparison

from wreckoner.formats.parsing.xlsx import write_workbook
from wreckoner.formats.sheets import read_sheets

HEADER = ["Name", "Class", "Base HP", "Armour", "AC", "Speed", "Pilot HP", "Weapon", "Damage"]


def create_roster(row_count: int, format: str) -> bytes:
    units = [
        [f"Raider {n}", "light", 20 + n % 40, n % 15, n % 9, 4, 12, "Laser", f"3d8+{n % 7}"]
        for n in range(row_count)
    ]
    rows = [HEADER, *([str(cell) for cell in unit] for unit in units)]
    if format == "xlsx":
        return write_workbook(rows)
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def measure_read_time(row_count: int, format: str) -> float:
    read_roster = partial(read_sheets, f"roster.{format}", create_roster(row_count, format), "swn")
    assert len(read_roster()) == row_count
    # Batches have equal row counts, so that machine load affects both sizes equally.
    return measure_best_time(read_roster, run_count=3, call_count=10_000 // row_count)


def main() -> int:
    target_results = [
        report_comparison(
            f"10,000 {format} rows",
            measure_read_time(10_000, format),
            "1,000 rows",
            measure_read_time(1_000, format),
            1 / 12,
        )
        for format in ("csv", "xlsx")
    ]
    return 0 if all(target_results) else 1


if __name__ == "__main__":
    sys.exit(main())
