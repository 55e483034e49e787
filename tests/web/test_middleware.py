import json
import re
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from support.server_process import ServerProcess, fetch_client_id
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from wreckoner.web.access import rate_limits

HTML_HEADERS = {"Accept": "text/html"}
CLOSE_PACKET = "1"  # Engine.IO's last packet
SOCKET_PATH = "/_nicegui_ws/socket.io/?EIO=4&transport="


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerProcess(
        tmp_path_factory.mktemp("middleware"), "--demo", "--tunnel", "table.example.org"
    ) as server_process:
        yield server_process
    assert "Traceback" not in server_process.read_stderr(), server_process.read_stderr()
    assert not re.search("[0-9a-f]{32}", server_process.read_stderr()), "a secret is in the log"


@pytest.fixture
def seat(server):
    seat = server.create_seat("Halberd")
    yield seat
    server.api.delete(f"/api/seats/{seat['id']}")


def get_gm_paths(server):
    pages = [f"/{page}/{server.id}" for page in ("fight", "hangar", "lab", "house", "seats", "share")]
    return [
        "/",
        *pages,
        "/api/seats",
        "/api/encounters",
        "/_nicegui/client/x/upload/1",
        "/_nicegui/auto/static/x",
    ]


@contextmanager
def connect_socket(server, secret, page="", origin=None):
    """Open a socket as a browser client. Yield the socket and whether the server accepted the connection."""
    query = f"&client_id={page}&implicit_handshake=true&tab_id=t&document_id=d"
    address = f"{server.url.replace('http', 'ws')}{SOCKET_PATH}websocket{query}"
    headers = {"Cookie": f"wreckoner-x={secret}"}
    with connect(address, additional_headers=headers, origin=origin, proxy=None) as socket:
        socket.recv(10)
        socket.send("40")
        while (reply := socket.recv(10))[:2] not in ("40", "44"):
            pass
        yield socket, reply.startswith("40")


@pytest.mark.parametrize("secret", [None, "0" * 32])
def test_every_route_requires_a_valid_secret(server, seat, secret):
    script = re.search(r'src="(/_nicegui/[^"]+\.js)"', server.api.get(f"/seats/{server.id}").text)[1]
    assert server.api.get(script).status_code == 200
    extra_paths = [
        script,
        f"/play/{seat['id']}",
        f"{SOCKET_PATH}polling",
        "/favicon.ico",
        "/api/status",
        "/api/docs",
        "/x",
    ]
    with server.create_client(secret) as client:
        for path in [*get_gm_paths(server), *extra_paths]:
            assert {client.request(method, path).status_code for method in ("GET", "POST")} == {401}, path
    with pytest.raises(InvalidStatus), connect_socket(server, secret):
        pass


def test_the_link_sets_a_cookie_and_removes_the_secret_from_the_url(server):
    with server.create_client() as browser:
        response = browser.get(server.link + "&keep=1", headers=HTML_HEADERS)
        assert (response.status_code, response.headers["location"]) == (303, f"/fight/{server.id}?keep=1")
        assert "HttpOnly; SameSite=Lax" in response.headers["set-cookie"]
        page = browser.get(f"/seats/{server.id}")
        assert page.status_code == 200 and server.secret not in page.text


def test_a_mistyped_address_does_not_put_the_secret_in_the_log(server):
    with server.create_client() as client:
        assert client.get(server.get_link("/nowhere")).status_code == 404
    assert server.secret not in server.read_stderr()


def test_opening_a_players_link_does_not_log_the_gm_out(server, seat):
    with server.create_client() as browser:
        browser.get(server.get_link("/"), headers=HTML_HEADERS)
        assert browser.get(
            seat["link"].replace("https://table.example.org", ""), headers=HTML_HEADERS
        ).is_redirect
        assert browser.get(f"/seats/{server.id}").status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "table.example.org", "Origin": "https://table.example.org"}, 200),
        ({"Origin": "https://table.example.org"}, 200),
    ],
)
def test_only_allowed_hosts_and_origins_are_served(server, headers, status):
    assert server.api.get("/api/status", headers=headers).status_code == status


def test_a_cross_origin_socket_is_rejected(server):
    with pytest.raises(InvalidStatus), connect_socket(server, server.secret, origin="http://other.example"):
        pass


def test_a_seat_can_access_only_its_own_page(server, seat):
    with server.create_client(seat["secret"]) as client:
        assert client.get(f"/play/{seat['id']}").status_code == 200
        for path in [*get_gm_paths(server), f"/play/{server.create_seat('Wasp')['id']}"]:
            assert client.get(path).status_code == 403, path
        assert client.get("/", headers=HTML_HEADERS).headers["location"] == f"/play/{seat['id']}"


def test_a_seats_socket_attaches_to_its_own_page_and_not_to_the_gms(server, seat):
    gm_client_id = fetch_client_id(server.api, f"/seats/{server.id}")
    with server.create_client(seat["secret"]) as client:
        seat_client_id = fetch_client_id(client, f"/play/{seat['id']}")
    for secret, page, is_accepted in [
        (seat["secret"], gm_client_id, False),
        (seat["secret"], seat_client_id, True),
        (server.secret, gm_client_id, True),
    ]:
        with connect_socket(server, secret, page) as (_, was_accepted):
            assert was_accepted == is_accepted


def test_a_seat_cannot_press_a_button_on_the_gms_page_or_write_to_the_log(server, seat):
    html = server.api.get(f"/seats/{server.id}").text
    gm_client_id = re.search(r"""client_id["']: ?["']([-0-9a-f]+)""", html)[1]
    elements = json.loads(re.search(r"String\.raw`(.*?)`", html, re.DOTALL)[1])
    id, element = next((k, e) for k, e in elements.items() if "seats-page" in e.get("class", []))

    def send_hide_event(unit):
        ui_event = json.dumps({"action": "visibility", "value": "hidden", "unit": unit})
        message = {
            "client_id": gm_client_id,
            "id": int(id),
            "listener_id": element["events"][0]["listener_id"],
        }
        return "421" + json.dumps(["event", {**message, "args": [ui_event]}])

    with server.create_client(seat["secret"]) as client:
        seat_client_id = fetch_client_id(client, f"/play/{seat['id']}")
    with (
        connect_socket(server, server.secret, gm_client_id) as (gm, _),
        connect_socket(server, seat["secret"], seat_client_id) as (phone, _),
    ):
        phone.send(
            "42"
            + json.dumps(
                ["log", {"client_id": seat_client_id, "level": "error", "message": "injected log line"}]
            )
        )
        phone.send(send_hide_event("Raider 1"))
        while not phone.recv(10).startswith("431"):
            pass
        gm.send(send_hide_event("Raider 2"))
        while "update" not in gm.recv(10):
            pass
    assert [unit["hidden"] for unit in server.get_status()["units"].values()] == [False, False, False, True]
    assert "injected log line" not in server.read_stderr()


def test_revoking_a_seat_closes_its_socket_and_stream_immediately(server, seat):
    with server.create_client(seat["secret"]) as client:
        seat_client_id = fetch_client_id(client, f"/play/{seat['id']}")
        with (
            connect_socket(server, seat["secret"], seat_client_id) as (socket, _),
            client.stream("GET", "/api/events") as stream,
        ):
            lines = stream.iter_lines()
            assert next(lines) == "event: status"
            server.api.delete(f"/api/seats/{seat['id']}")
            server.send_command("hit", target="Halberd", damage=30)
            assert not [line for line in lines if line.startswith("event")]
            while (message := socket.recv(10)) != CLOSE_PACKET:
                assert "is hit" not in message
        assert client.get("/api/status").status_code == 401


def test_a_request_with_an_excessive_or_missing_content_length_is_refused(server, seat):
    with server.create_client(seat["secret"]) as client:
        response = client.post("/api/commands/next", content=b" " * (rate_limits.MAX_SEAT_REQUEST_BYTES + 1))
        manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
        expected = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
        assert (response.status_code, response.json()) == (413, expected)
        assert client.post("/api/commands/next", content=iter([b"{}"])).status_code == 411
    assert (
        server.api.post(
            "/api/commands/next", content=b" " * (rate_limits.MAX_API_REQUEST_BYTES + 1)
        ).status_code
        == 413
    )


def test_a_seat_is_rate_limited_without_blocking_the_gm(server, seat):
    with server.create_client(seat["secret"]) as client:
        responses = (client.get("/api/status") for _ in range(1000))
        accepted_count, refusal = next(
            (n, response) for n, response in enumerate(responses) if response.status_code != 200
        )
    assert accepted_count >= rate_limits.SEAT_RATE[1]
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")
    assert server.api.get("/api/status").status_code == 200


def test_a_seat_has_a_limit_on_open_streams(server, seat):
    with server.create_client(seat["secret"]) as client, ExitStack() as exit_stack:
        readers = []
        for _ in range(rate_limits.MAX_SEAT_STREAM_COUNT):
            readers.append(exit_stack.enter_context(client.stream("GET", "/api/events")).iter_lines())
            assert next(readers[-1]) == "event: status"
        with client.stream("GET", "/api/events") as extra_stream:
            assert extra_stream.status_code == 429


def test_a_seats_oldest_idle_page_is_evicted_for_a_new_one(server, seat):
    with server.create_client(seat["secret"]) as client:
        pages = [
            fetch_client_id(client, f"/play/{seat['id']}") for _ in range(rate_limits.MAX_SEAT_PAGE_COUNT + 1)
        ]
    for page, is_kept in ((pages[0], False), (pages[1], True), (pages[-1], True)):
        with connect_socket(server, seat["secret"], page) as (_, was_accepted):
            assert was_accepted == is_kept


def test_a_token_bucket_refills_up_to_its_burst_size():
    now = [0]
    bucket = rate_limits.TokenBucket((2, 3), lambda: now[0])
    assert [bucket.consume_tokens() for _ in range(4)] == [True, True, True, False]
    now[0] = 1000
    assert [bucket.consume_tokens() for _ in range(4)] == [True, True, True, False]


def test_no_secret_is_in_the_encounters_file(server, seat):
    with server.create_client(seat["secret"]) as client:
        assert client.post("/api/commands/next", json={"id": "mine"}).status_code == 200
    with server.open_encounter() as encounter:
        data = encounter.to_bytes()
    assert seat["secret"].encode() not in data and server.secret.encode() not in data
