"""Which of its addresses a dealer gives to friends."""

import ifaddr
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from cutcard_server.network import addresses

LINUX_ROUTES = """\
Iface	Destination	Gateway 	Flags	RefCnt	Use	Metric	Mask		MTU	Window	IRTT
tun0	00000000	0100080A	0003	0	0	0	00000080	0	0	0
wlan0	00000000	010200C0	0003	0	0	600	00000000	0	0	0
eth0	00000000	016433C6	0003	0	0	100	00000000	0	0	0
docker0	000011AC	00000000	0001	0	0	0	0000FFFF	0	0	0
"""


@pytest.fixture
def machine(monkeypatch):
    """`machine({"eth0": ["192.0.2.7"]}, default="eth0")`. Adapters are numbered from 1."""

    def pretend(interfaces, default=None):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name) for ip in ips], index)
            for index, (name, ips) in enumerate(interfaces.items(), 1)
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(addresses, "default_interface", lambda: default)

    return pretend


def test_friends_are_given_the_addresses_that_a_phone_can_use(machine):
    wifi = [("fe80::1", 0, 3), ("2001:db8::7", 0, 0), "192.0.2.7"]
    machine({"lo": ["127.0.0.1", ("::1", 0, 0)], "docker0": ["198.51.100.1"], "wlan0": wifi})
    everywhere = addresses.origins_for_friends([("::", 81), ("0.0.0.0", 81)], tls=False)
    assert everywhere == ["http://192.0.2.7:81", "http://198.51.100.1:81", "http://[2001:db8::7]:81"]
    assert addresses.origins_for_friends([("192.0.2.7", 81)], tls=True) == ["https://192.0.2.7:81"]
    assert addresses.origins_for_friends([("127.0.0.1", 81), ("::1", 81)], tls=False) == []


@pytest.mark.parametrize(
    ("other", "wanted", "default"),
    [
        ("eth0", "wlan0", "wlan0"),
        ("tailscale0", "wlan0", None),
        ("tun0", "wlan0", "tun0"),
        ("eth0", "br-lan", "br-lan"),
        ("Hyper-V Virtual Ethernet Adapter", "Intel(R) Wi-Fi 6 AX201", None),
        ("VirtualBox Host-Only Ethernet Adapter", "Intel(R) Wi-Fi 6 AX201", None),
        ("WireGuard Tunnel", "Intel(R) Wi-Fi 6 AX201", 1),
        ("Hyper-V Virtual Ethernet Adapter", "Hyper-V Virtual Ethernet Adapter #2", 2),
    ],
)
def test_the_default_route_comes_first_unless_it_is_a_vpn_and_virtual_adapters_last(machine, other, wanted, default):
    machine({other: ["198.51.100.1"], wanted: ["192.0.2.7"]}, default)
    assert addresses.origins_for_friends([("0.0.0.0", 81)], tls=False) == [
        "http://192.0.2.7:81",
        "http://198.51.100.1:81",
    ]


def test_the_default_route_is_read_from_the_routing_table():
    assert addresses.from_linux_table(LINUX_ROUTES) == "eth0"
    assert addresses.from_linux_table(LINUX_ROUTES.splitlines()[0]) is None
    assert addresses.from_bsd_answer("destination: default\n  interface: en0\n      flags: <UP>\n") == "en0"
    assert addresses.from_bsd_answer("") is None


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://cards.example", "https://cards.example"),
        ('"https://cards.example/"\r', "https://cards.example"),
        ("http://192.0.2.7:80", "http://192.0.2.7"),
        ("https://cards.example:80", "https://cards.example:80"),
        ("http://[2001:DB8:0::7]:8765", "http://[2001:db8::7]:8765"),
        ("https://kärtchen.example", "https://xn--krtchen-5wa.example"),
    ],
)
def test_a_public_url_is_written_as_a_browser_writes_its_origin(typed, origin):
    assert addresses.public_origin(typed) == origin


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "a.example:81",
        "ftp://a.example",
        "https://",
        "https://a b",
        "https://a;b",
        "http://a:x",
        "http://a:0",
        "https://me@a.example",
        "https://a.example/cards",
        "https://a.example?b",
        "https://" + "a" * 300,
    ],
)
def test_anything_else_is_refused_as_a_public_url(typed):
    with pytest.raises(ValueError, match=r"is no address like|at the root"):
        addresses.public_origin(typed)


async def test_pages_from_the_public_url_connect_though_a_tunnel_changes_the_host(open_venue):
    venue = await open_venue(public_url="https://cards.example:443")
    for origin in ("https://cards.example", f"http://127.0.0.1:{venue.port}"):
        async with connect(venue.url, origin=origin, proxy=None) as socket:
            assert "hello" in await socket.recv()
    for origin in ("http://cards.example", "https://cards.example.net"):
        with pytest.raises(InvalidStatus, match="403"):
            await connect(venue.url, origin=origin, proxy=None)


async def test_a_program_on_localhost_is_given_links_with_the_public_url(open_venue):
    (table,) = await (await open_venue(public_url="https://cards.example")).tables(1)
    assert table.link == f"https://cards.example/t/{table.code}" and table.seat_link.startswith(f"{table.link}#")
