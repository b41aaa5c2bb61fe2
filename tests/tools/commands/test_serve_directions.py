"""What `cutcard serve` tells its host."""

from types import SimpleNamespace

from cutcard_tools.cli.serve_directions import directions


def said(host, origins=(), public_url=None, trusts_a_proxy=False):
    return directions(host, SimpleNamespace(url=f"ws://{host}:8765", origins=origins), public_url, trusts_a_proxy)


def test_beyond_loopback_it_gives_a_link_for_friends_and_offers_the_other_addresses():
    text = said("0.0.0.0", ["http://192.0.2.7:8765", "http://198.51.100.1:8765"])
    assert "open http://127.0.0.1:8765\n" in text and "open http://192.0.2.7:8765\n" in text
    assert "--public-url: http://198.51.100.1:8765" in text and "--host" not in text
    assert "no network" in said("0.0.0.0")


def test_with_a_public_url_it_names_the_flag_that_seems_to_be_missing():
    assert "add --trust-proxy" in said("127.0.0.1", public_url="https://cards.example")
    assert "add --host" in said("127.0.0.1", public_url="http://192.0.2.7:8765")
    assert "--" not in said("127.0.0.1", public_url="https://cards.example", trusts_a_proxy=True)
    assert "--" not in said("0.0.0.0", public_url="http://192.0.2.7:8765")


def test_on_loopback_it_gives_the_link_and_says_how_to_let_friends_in(cutcard):
    done = cutcard("serve", "--memory", "--port", 0, "--until-eof")
    (line,) = done.stdout.splitlines()
    assert f"open http://{line.removeprefix('listening on ws://')}\n" in done.stderr and "--host 0.0.0.0" in done.stderr


def test_the_printed_link_is_the_public_url_and_programs_still_get_the_port(cutcard):
    done = cutcard(
        "serve", "--memory", "--port", 0, "--until-eof", env={"CUTCARD_PUBLIC_URL": "https://Cards.Example/"}
    )
    assert "To play, open https://cards.example\n" in done.stderr
    assert done.stdout.startswith("listening on ws://127.0.0.1:")


def test_a_terminal_on_localhost_invites_by_the_public_url_and_returns_by_its_own(cutcard, serve_process):
    dealer = serve_process("--memory", "--public-url", "https://cards.example")
    printed = cutcard("play", "--server", dealer.url, "--name", "ada", input="deal 1\n").stdout
    assert "Invite link: https://cards.example/t/" in printed and "cutcard play https:" not in printed
