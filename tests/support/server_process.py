"""A real `wreckoner serve` process on loopback, for tests and benchmarks."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2

from wreckoner.encounter import Encounter


def fetch_client_id(client: httpx2.Client, path: str) -> str:
    """Request the page at `path`, and return the client id that its socket messages must include."""
    return re.search(r"""client_id["']: ?["']([-0-9a-f]+)""", client.get(path).text)[1]


class ServerProcess:
    """A server subprocess, with the GM's `link`, the base `url`, and the `id` of the opened encounter."""

    def __init__(self, directory: Path, *args: str, python: str | Path = sys.executable):
        directory.mkdir(parents=True, exist_ok=True)
        self.directory, self.data_directory = directory, directory / "data"
        self._stderr_path = directory / "stderr.txt"
        # NiceGUI behaves differently if it sees pytest's variables.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "WRECKONER"))}
        with self._stderr_path.open("wb") as stderr_file:
            self.process = subprocess.Popen(
                [python, "-m", "wreckoner", "serve", "--port", "0", "--no-open", "--json", *args],
                env={**env, "WRECKONER_DATA": str(self.data_directory)},
                cwd=directory,
                stdout=subprocess.PIPE,
                stderr=stderr_file,
            )
        first_line = self.process.stdout.readline()
        assert first_line, self.read_stderr()
        startup_info = json.loads(first_line)
        self.link, self.url, self.secret, self.id = (
            startup_info[k] for k in ("link", "url", "secret", "encounter")
        )
        self.api = self.create_client(self.secret)

    def create_client(self, secret: str | None = None) -> httpx2.Client:
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        return httpx2.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def get_link(self, path: str) -> str:
        """Return the GM's link to the page at `path`."""
        return f"{self.url}{path}?secret={self.secret}"

    def open_encounter(self) -> Encounter:
        """Open the file of the only saved encounter, bypassing the server."""
        (path,) = self.data_directory.glob("encounters/*.wreck")
        return Encounter.open(path)

    def send_command(self, command: str, /, **fields) -> dict:
        """Send a command as the GM."""
        response = self.api.post(f"/api/commands/{command}", json=fields)
        assert response.status_code == 200, response.text
        return response.json()

    def get_status(self) -> dict:
        return self.api.get("/api/status").json()

    def create_seat(self, unit: str = "", side: str = "") -> dict:
        """Create a seat, and return its `id`, `link` and `secret`."""
        response = self.api.post("/api/seats", json={"unit": unit, "side": side})
        assert response.status_code == 200, response.text
        return response.json()

    def read_stderr(self) -> str:
        return self._stderr_path.read_text(errors="replace")

    def stop(self) -> None:
        self.api.close()
        self.process.terminate()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.stop()
