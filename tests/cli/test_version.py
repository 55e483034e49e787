from importlib.metadata import version

import pytest

from wreckoner.engine import unit


@pytest.mark.parametrize(
    ("module_file", "expected_build"),
    [
        ("unit.py", "pure Python"),
        ("unit.cpython-315-x86_64-linux-gnu.so", "compiled"),
        ("unit.pyd", "compiled"),
    ],
)
def test_version_names_the_running_build(shell, monkeypatch, module_file, expected_build):
    monkeypatch.setattr(unit, "__file__", module_file)
    assert shell("--version") == f"wreckoner, version {version('wreckoner')} ({expected_build})\n"
