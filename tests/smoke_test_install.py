"""Installs Wreckoner outside the checkout, and runs each game through the command line and the web server.

Run: python tests/smoke_test_install.py WHEEL|git+URL [--python PYTHON]
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support.server_process import ServerProcess

from wreckoner import rules

PAGES = ("fight", "hangar", "house", "share", "lab", "seats")


def install_package(source, python, directory):
    subprocess.run([python, "-m", "venv", directory], check=True)
    scripts_directory = directory / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([scripts_directory / "python", "-m", "pip", "install", "--quiet", source], check=True)
    return scripts_directory


def check_game(scripts_directory, directory, game_id):
    def run_cli(*arguments):
        process = subprocess.run(
            [scripts_directory / "wreckoner", *arguments], cwd=directory, check=True, stdout=subprocess.PIPE
        )
        return process.stdout.decode()

    assert " attacks " in run_cli("demo", "--rules", game_id)
    assert "<table" in run_cli("print", "screen", "--rules", game_id)
    with ServerProcess(
        directory / game_id, "--demo", "--rules", game_id, python=scripts_directory / "python"
    ) as server:
        first, *_, last = server.get_status()["units"]
        assert server.send_command("attack", attacker=first, target=last)["rolls"]
        for path in ("/", "/api/docs", *(f"/{page}/{server.id}" for page in PAGES)):
            page = server.api.get(path).raise_for_status().text
            for asset in re.findall(r'(?:href|src)="(/[^"]+\.(?:css|js|svg))\b', page):
                server.api.get(asset).raise_for_status()
        (encounter_path,) = server.data_directory.glob("encounters/*.wreck")
        assert "200 fights" in run_cli("simulate", "--fights", "200", "-e", encounter_path)
    assert "Traceback" not in server.read_stderr(), server.read_stderr()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source")
    parser.add_argument("--python", default=sys.executable)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        scripts_directory = install_package(options.source, options.python, Path(temporary_directory, "venv"))
        for game_id in rules.list_game_ids():
            check_game(scripts_directory, Path(temporary_directory), game_id)
            print(f"{game_id} plays from {options.source}")


if __name__ == "__main__":
    main()
