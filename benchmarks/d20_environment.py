"""The `d20` package does not import on Python 3.15, so the peers on it run in a Python 3.14 environment."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

BENCHMARK_DIRECTORY = Path(__file__).parent
ENVIRONMENT_DIRECTORY = BENCHMARK_DIRECTORY / ".venv"
REQUIREMENT = "d20>=1.1,<2"


@cache
def get_d20_python() -> Path:
    """Return the environment's interpreter, creating the environment on first use."""
    python = ENVIRONMENT_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        base_python = os.environ.get("D20_PYTHON") or shutil.which("python3.14")
        if base_python is None:
            raise SystemExit("The d20 peer needs Python 3.14. Put python3.14 on PATH, or set D20_PYTHON.")
        subprocess.run([base_python, "-m", "venv", ENVIRONMENT_DIRECTORY], check=True)
    if subprocess.run([python, "-c", "import d20"], capture_output=True).returncode:
        subprocess.run([python, "-m", "pip", "install", "--quiet", REQUIREMENT], check=True)
    return python


def call_d20_peer(function_name: str, *arguments: object):
    """Call a `peers.d20_worker` function in the Python 3.14 environment. Its timing excludes startup."""
    command = [get_d20_python(), "-m", "peers.d20_worker", function_name]
    output = subprocess.check_output(command, input=json.dumps(arguments), text=True, cwd=BENCHMARK_DIRECTORY)
    return json.loads(output)
