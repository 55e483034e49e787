import json
import shlex

import pytest
from click.testing import CliRunner

from wreckoner.cli.app import app


class Shell:
    """Runs `wreckoner` in an empty working directory."""

    def run_command(self, line, **settings):
        return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False, **settings)

    def __call__(self, line, **settings):
        result = self.run_command(line, **settings)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def run_json(self, line):
        return json.loads(self(f"{line} --json"))


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("WRECKONER_ENCOUNTER", "NO_COLOR"):
        monkeypatch.delenv(variable, raising=False)
    return Shell()


@pytest.fixture
def encounter_shell(shell):
    shell("new --rules swn --seed 1")
    shell("add Halberd Heron")
    return shell
