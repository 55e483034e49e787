"""The `serve` command, its addresses, and its stored encounters and seats."""

import asyncio
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import ifaddr
import pytest
from click.testing import CliRunner

from wreckoner import Encounter, Refusal
from wreckoner.cli.app import app
from wreckoner.service.application import Application
from wreckoner.web import server
from wreckoner.web.access import addresses


def create_adapter(name, *ips):
    return ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name) for ip in ips])


@pytest.fixture
def application(tmp_path):
    return Application(tmp_path / "data")


@pytest.fixture
def run_serve_command(tmp_path, monkeypatch):
    """Return a function that invokes `serve` with `run_server` replaced by a recorder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WRECKONER_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("WRECKONER_ENCOUNTER", raising=False)
    serve_calls = []
    monkeypatch.setattr(
        server,
        "run_server",
        lambda application, addresses, listener, secret: serve_calls.append(
            (application, listener.getsockname())
        ),
    )

    def invoke_serve(*args):
        result = CliRunner().invoke(app, ["serve", "--no-open", "--port", "0", *args])
        return result, *(serve_calls[-1] if serve_calls else (None, None))

    return invoke_serve


def test_serve_listens_on_loopback_and_prints_the_gm_link_first(run_serve_command):
    result, application, (host, port) = run_serve_command()
    assert host == "127.0.0.1" and application.current_session is None
    assert result.stdout.startswith(f"http://127.0.0.1:{port}/?secret=")


def test_serve_opens_the_encounter_in_the_working_directory(run_serve_command):
    Encounter.new("d20", "encounter.wreck").close()
    assert run_serve_command()[1].current_session.game.id == "d20"


def test_lan_shows_a_code_for_a_spectators_link_and_never_the_gms(run_serve_command, monkeypatch):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [create_adapter("wlan0", "192.168.1.20")])
    monkeypatch.setattr(addresses, "ALL_INTERFACES", "127.0.0.1")
    result, application, (_, port) = run_serve_command("--lan")
    first, remaining_output = result.stdout.split("\n", 1)
    (seat,) = application.seats.list_seats("")
    assert (
        seat.build_link(f"http://192.168.1.20:{port}") in remaining_output
        and "█" in remaining_output
        and "plain HTTP" in remaining_output
    )
    assert first.partition("secret=")[2] not in remaining_output and not seat.unit
    first_session = application.current_session = application.encounters.get_or_create_demo("swn")
    application.current_session = application.encounters.get_or_create_demo("d20")
    assert seat.encounter == first_session.id


def test_a_port_in_use_is_reported_with_an_error_message(run_serve_command):
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        result, _, _ = run_serve_command("--port", str(occupied_socket.getsockname()[1]))
    assert result.exit_code == 1 and "cannot be used" in result.stderr and "--port" in result.stderr


@pytest.mark.parametrize(
    ("args", "expected_message"),
    [
        (["-e", "none.wreck"], "no encounter at"),
        (["--rules", "d20"], "--demo"),
        (["--tunnel", "a b"], "host name"),
    ],
)
def test_an_invalid_option_is_refused_before_any_link_is_printed(run_serve_command, args, expected_message):
    result, _, _ = run_serve_command(*args)
    assert (result.exit_code, result.stdout) == (1, "") and expected_message in result.stderr


def test_the_wifi_address_sorts_before_container_and_vpn_addresses():
    adapters = [
        create_adapter("lo", "127.0.0.1"),
        create_adapter("virbr0", "192.168.122.1"),
        create_adapter("eth0", "169.254.3.3", "172.20.0.5", ("fe80::1", 0, 0)),
        create_adapter("wlan0", "10.0.0.7"),
    ]
    assert addresses.list_lan_addresses(adapters) == ("10.0.0.7", "172.20.0.5", "192.168.122.1")
    with pytest.raises(Refusal, match="no network"):
        addresses.list_lan_addresses(adapters[:1])


@pytest.mark.parametrize(
    "input_text", ["table.example.org", " https://Table.example.org/ ", "table.example.org:443"]
)
def test_the_tunnel_option_accepts_a_hostname_or_url(input_text):
    assert addresses.parse_tunnel_origin(input_text) == "https://table.example.org"


def test_an_encounter_retains_its_id_after_a_rename_and_can_be_trashed(application):
    session = application.encounters.save_file("../First: night?", Encounter.new("swn"))
    application.encounters.rename_file(session.id, "Second")
    assert [
        (summary.id, summary.name)
        for summary in Application(application.data_directory).encounters.list_summaries()
    ] == [(session.id, "Second")]
    application.encounters.delete_file(session.id)
    with Encounter.open(next(application.data_directory.glob("trash/*"))) as trashed_encounter:
        assert trashed_encounter.game.id == "swn" and application.encounters.list_summaries() == []
    with pytest.raises(Refusal, match="no such encounter"):
        application.encounters.open_session(session.id)


def test_an_invalid_upload_leaves_no_file(application):
    with pytest.raises(Refusal, match=r"^notes is not a Wreckoner encounter"):
        application.encounters.import_file(
            "notes.wreck", b"just some text, long enough to be read as a header" * 9
        )
    assert application.encounters.list_summaries() == []


def test_an_external_file_is_never_deleted(tmp_path):
    Encounter.new("swn", tmp_path / "mine.wreck").close()
    application = Application(tmp_path / "data", tmp_path / "mine.wreck")
    with pytest.raises(Refusal, match="your own file"):
        application.encounters.delete_file(application.current_session.id)


def test_a_demo_is_reused_until_it_is_modified(application):
    first = application.encounters.get_or_create_demo("swn")
    assert application.encounters.get_or_create_demo("swn") is first
    first.encounter.do("next")
    assert application.encounters.get_or_create_demo("swn").name == f"{first.name} 2"


def test_serve_demo_resumes_the_latest_demo_with_its_links(run_serve_command):
    application = run_serve_command("--demo")[1]
    session = application.current_session
    seat = application.create_seat(session, "Wasp")
    session.encounter.do("next")
    resumed_application = run_serve_command("--demo")[1]
    resumed_session = resumed_application.current_session
    assert (resumed_session.id, resumed_session.status.turn) == (session.id, "Wasp")
    assert resumed_application.seats.find_by_secret(seat.secret).encounter == session.id
    assert run_serve_command("--demo", "--rules", "d20")[1].current_session.game.id == "d20"
    resumed_application.encounters.delete_file(session.id)
    assert run_serve_command("--demo")[1].current_session.status.turn == "Halberd"


def test_subscribers_are_notified_once_per_change_from_any_source(application):
    session, notifications = application.encounters.get_or_create_demo("swn"), []
    session.subscribe(lambda: notifications.append(session.status.turn))

    async def run_commands():
        await session.run_command({"command": "next"})
        with Encounter.open(session.encounter.path) as external_encounter:
            external_encounter.do("next")
        await asyncio.gather(session.refresh_status(), session.refresh_status())

    # Playwright leaves an event loop running in the main thread, so use another.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, run_commands()).result()
    assert notifications == ["Wasp", "Raider 1"]


def test_seats_persist_across_restarts_unless_revoked(application):
    active_seat, revoked_seat = (
        application.seats.get_or_create_seat("fight", unit_id="1", unit_name="Halberd"),
        application.seats.get_or_create_seat("fight", unit_id="2", unit_name="Wasp"),
    )
    application.seats.delete_seat(revoked_seat)
    (application.data_directory / "seats" / "torn.json").write_text("{")
    reloaded_seats = Application(application.data_directory).seats
    assert (
        reloaded_seats.find_by_secret(active_seat.secret).unit == "Halberd"
        and reloaded_seats.find_by_secret(revoked_seat.secret) is None
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there.")
def test_ctrl_c_stops_the_server_cleanly_with_an_open_stream(start_server):
    server_process = start_server("--demo")
    with server_process.api.stream("GET", "/api/events") as stream:
        lines = stream.iter_lines()
        next(lines)
        server_process.process.send_signal(signal.SIGINT)
        list(lines)
    assert (server_process.process.wait(10), server_process.read_stderr()) == (0, "")
