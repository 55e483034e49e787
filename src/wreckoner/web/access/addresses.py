"""The listening socket and the allowed host names. No function here contacts another host."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network
from urllib.parse import urlsplit

import ifaddr
import msgspec

from wreckoner.errors import Refusal

LOOPBACK = "127.0.0.1"
ALL_INTERFACES = "0.0.0.0"
LOCAL_HOSTNAMES = (LOOPBACK, "localhost")
# Home routers assign addresses in the first network; containers and VPNs mostly use the others.
PREFERRED_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
VIRTUAL_ADAPTER_PATTERN = re.compile(
    r"docker|^br-|veth|virbr|vmnet|vbox|virtual|hyper-v|^u?tun|^wg|tailscale", re.IGNORECASE
)


class ServerAddresses(msgspec.Struct, frozen=True):
    port: int
    lan_ips: tuple[str, ...] = ()
    tunnel_origin: str = ""  # an origin, such as https://table.example.org

    @property
    def local_url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def player_urls(self) -> list[str]:
        """Base URLs for players, ordered by likely reachability. Empty if the server is on loopback only."""
        return [*filter(None, [self.tunnel_origin]), *(f"http://{ip}:{self.port}" for ip in self.lan_ips)]

    def is_allowed_host(self, host: str) -> bool:
        """Return whether the Host header `host` is allowed. The port is ignored, for port forwarding."""
        hostname = re.sub(r":[0-9]{1,5}$", "", host.lower())
        return hostname in (*LOCAL_HOSTNAMES, *self.lan_ips, urlsplit(self.tunnel_origin).hostname)

    def is_allowed_origin(self, origin: str, host: str) -> bool:
        if self.tunnel_origin and origin.lower() == self.tunnel_origin:
            return True
        return origin.lower() == f"http://{host.lower()}"


def parse_tunnel_origin(input_text: str) -> str:
    """Return the origin for `input_text`, a host name or URL. The default scheme is HTTPS."""
    match = re.fullmatch(r"(https?://)?([a-z0-9][a-z0-9.-]*(:[0-9]{1,5})?)/?", input_text.strip().lower())
    if not match:
        raise Refusal(
            "tunnel_invalid",
            "{tunnel:field}: {value:quote} is not a host name. Give one such as table.example.org.",
            value=input_text,
        )
    scheme = match[1] or "https://"
    return scheme + match[2].removesuffix(":443" if scheme == "https://" else ":80")


def list_lan_addresses(adapters: Iterable[ifaddr.Adapter]) -> tuple[str, ...]:
    """Return the IPv4 addresses of `adapters`, sorted by likely reachability over Wi-Fi."""
    ranks = {}
    for adapter in adapters:
        for ip in (IPv4Address(adapter_ip.ip) for adapter_ip in adapter.ips if adapter_ip.is_IPv4):
            if not (ip.is_loopback or ip.is_link_local):
                ranks[str(ip)] = (
                    bool(VIRTUAL_ADAPTER_PATTERN.search(adapter.nice_name)),
                    [ip not in network for network in PREFERRED_NETWORKS],
                )
    if not ranks:
        raise Refusal(
            "no_network", "This computer is on no network. Join the players' Wi-Fi, or omit {lan:field}."
        )
    return tuple(sorted(ranks, key=ranks.__getitem__))


def create_listener(port: int, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server((ALL_INTERFACES if lan else LOOPBACK, port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise Refusal(
            "port_unavailable",
            "Port {number} cannot be used: {reason}. If Wreckoner is running already, use its link. "
            "Otherwise choose another port with {port:field}.",
            number=port,
            reason=reason,
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
