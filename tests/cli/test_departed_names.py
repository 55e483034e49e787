"""Tests that the CLI does not match a removed unit's name as a prefix of another name."""

from click.testing import CliRunner

from wreckoner.cli.app import app


def test_status_refuses_a_removed_units_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = CliRunner()
    for command in ("new --rules swn", "add Wasp --name Scout", "add Wasp --name Scouter", "remove Scout"):
        assert runner.invoke(app, command).exit_code == 0
    assert "Did you mean 'Scouter'" in runner.invoke(app, "status Scout").output
