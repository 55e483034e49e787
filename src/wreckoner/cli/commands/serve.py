"""The `serve` command."""

import io
import threading
import webbrowser
from collections.abc import Iterator
from functools import partial

import click
lazy import ifaddr
lazy import segno

from wreckoner import rules
from wreckoner.cli import context, output
from wreckoner.errors import Refusal
lazy from wreckoner.service.application import Application
lazy from wreckoner.service.seats import generate_secret
lazy from wreckoner.web import server
lazy from wreckoner.web.access import addresses

DEFAULT_PORT = 8780
DEMO_RULES = "swn"


@context.define_command(
    "wreckoner serve",
    "wreckoner serve --demo --rules ddp",
    "wreckoner serve -e ambush.wreck --lan",
    "wreckoner serve -c campaign.wreckamp",
    "wreckoner serve --tunnel table.example.org",
    name="serve",
)
@click.option("--demo", is_flag=True, help="Open or resume the demo fight of the game that --rules names.")
@context.rules_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="The TCP port. 0 selects any free port.",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@click.option("--lan", is_flag=True, help="Accept players from the local network, over plain HTTP.")
@click.option(
    "--tunnel", metavar="HOST", help="The host name of a tunnel or proxy that forwards to this server."
)
def run_server(
    ctx: click.Context,
    as_json: bool,
    demo: bool,
    game_id: str | None,
    port: int,
    no_open: bool,
    lan: bool,
    tunnel: str | None,
) -> None:
    """Run the table in your browser, with links for the players' phones."""
    if game_id and not demo:
        raise Refusal(
            "rules_without_demo",
            "--rules selects the game of the demo. Add --demo, or choose a game on the start page.",
        )
    game = rules.load_game(game_id or DEMO_RULES)
    lan_ips = addresses.list_lan_addresses(ifaddr.get_adapters()) if lan else ()
    origin = addresses.parse_tunnel_origin(tunnel) if tunnel else ""
    listener = ctx.with_resource(addresses.create_listener(port, lan))
    server_addresses = addresses.ServerAddresses(listener.getsockname()[1], lan_ips, origin)

    path = context.get_encounter_path(ctx)
    should_open_path = context.get_explicit_path(ctx) is not None or (path.is_file() and not demo)
    campaign_path = context.get_campaign_path(ctx)
    has_explicit_campaign = context.get_explicit_campaign_path(ctx) is not None
    application = Application(
        external_path=path if should_open_path else None,
        campaign_path=campaign_path if has_explicit_campaign or campaign_path.is_file() else None,
        local_url=server_addresses.local_url,
        player_urls=server_addresses.player_urls,
    )
    secret = generate_secret()
    if demo:
        application.current_session = application.encounters.get_or_create_demo(game.id, should_resume=True)
    encounter_id = application.current_session.id if application.current_session else ""
    page_path = f"/fight/{encounter_id}" if encounter_id else "/"
    campaign = application.external_campaign
    is_campaign_shown = not demo and context.get_explicit_path(ctx) is None
    if campaign and is_campaign_shown and (has_explicit_campaign or not encounter_id):
        page_path = f"/campaign/{campaign.id}"
        get_spectator_seat = partial(application.campaign_seats.get_or_create_seat, campaign)
    else:
        get_spectator_seat = partial(application.seats.get_or_create_seat, encounter_id)
    link = f"{server_addresses.local_url}{page_path}?secret={secret}"
    spectator_links = [get_spectator_seat().build_link(address) for address in server_addresses.player_urls]
    output_data = {
        "link": link,
        "url": server_addresses.local_url,
        "secret": secret,
        "encounter": encounter_id or None,
        "campaign": campaign.id if campaign else None,
        "watch": spectator_links,
    }
    output.print_output(as_json, output_data, lambda: _format_startup_message(link, spectator_links, lan))
    if not no_open:
        # Some browsers' launchers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    server.run_server(application, server_addresses, listener, secret)


run_server.params.append(context.create_campaign_option())


def _format_startup_message(link: str, spectator_links: list[str], lan: bool) -> Iterator[str]:
    yield link
    yield "That is the GM's link. Keep it to yourself: whoever has it runs the table."
    if spectator_links:
        qr_buffer = io.StringIO()
        segno.make_qr(spectator_links[0]).terminal(qr_buffer, compact=True, border=2)
        yield "\nPlayers scan this to watch. The Players page has a link for each one's own unit."
        yield from (qr_buffer.getvalue(), spectator_links[0])
        yield from (f"or {other_link}" for other_link in spectator_links[1:])
    if lan:
        yield output.style_text("This is plain HTTP, for a network that you trust.", "critical")
    yield output.style_text("Ctrl+C stops it. Every command is saved as it is played.", "quiet")
