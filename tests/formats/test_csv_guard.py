"""Tests that exported CSV text is escaped so that a spreadsheet does not evaluate or convert it."""

import csv
import shutil
import subprocess

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wreckoner.formats.parsing.cells import escape_cell, unescape_cell

CONVERTED_TEXTS = [
    *("1e3", "1E-3", "1.e3", "007", "1.50", ".5", "1,000", "50%", "$5", "(5)", "5-", "1 1/2", "3/4", "3-4"),
    *("2026-03-04", "2026-03-04T10:00:00", "3/8/26", "1:30", "1:30 PM", "1:30pm", "1:02:03.5"),
    *("Mar 3", "3-Mar-26", "March 3, 2026", "Sept 9", "Tue Mar 3, 2026", "TRUE", "false", "=1+1"),
]
ORDINARY_TEXTS = ["Raider 1", "Marauder 2", "Decoy 1", "T-34", "A1", "E3", "2d6", "1d6x10+5", "May", "3rd"]


@pytest.mark.parametrize("text", CONVERTED_TEXTS)
def test_text_that_a_spreadsheet_converts_is_escaped(text):
    assert escape_cell(text) == f"'{text}"
    assert escape_cell(f"a;{text};b") == f"a;'{text};b"


@pytest.mark.parametrize("text", ORDINARY_TEXTS)
def test_ordinary_names_and_dice_are_not_escaped(text):
    assert escape_cell(text) == text


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"'\";=-#/1e:. a", "pm", "may", "true", "n/a"]), max_size=7).map("".join))
@example("'1e3")
def test_unescaping_restores_any_text(text):
    assert unescape_cell(escape_cell(text)) == text


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_keeps_escaped_text_and_converts_the_rest(tmp_path):
    texts = CONVERTED_TEXTS + ORDINARY_TEXTS
    with (tmp_path / "cells.csv").open("w", newline="") as file:
        csv.writer(file).writerows((escape_cell(text), text) for text in texts)
    # Comma-separated UTF-8 in en-US, with "detect special numbers" on.
    options = ["--headless", "--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to", "xlsx"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, *options, "cells.csv"], cwd=tmp_path, check=True, timeout=120)
    escaped, unescaped = openpyxl.load_workbook(tmp_path / "cells.xlsx").active.iter_cols(values_only=True)
    assert [unescape_cell(cell) for cell in escaped] == texts
    assert not isinstance(unescaped[texts.index("1e3")], str)
    assert not isinstance(unescaped[texts.index("1:30")], str)
