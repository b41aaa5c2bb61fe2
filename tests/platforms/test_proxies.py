"""A dealer behind a real Caddy, with a certificate from Caddy's internal authority, as Firefox sees it."""

import os
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack
from http.client import HTTPSConnection

import pytest

from cutcard_client.sync import connect
from tests.platforms.browsers import firefox

# These keep Caddy on loopback and out of the system's store of authorities. The site's own lines are not changed.
OPTIONS = """{
	admin off
	local_certs
	skip_install_trust
	default_bind 127.0.0.1
	auto_https disable_redirects
}
"""

# No real tunnel is used. Like the least helpful ones, this proxy replaces `Host`.
TUNNEL = """{$CUTCARD_DOMAIN} {
	reverse_proxy {$CUTCARD_UPSTREAM} {
		header_up Host {upstream_hostport}
	}
}
"""


class Caddy:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self._authority = folder / "caddy/pki/authorities/local/root.crt"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"https://localhost:{self._port}"

    def start(self, site, dealer):
        (config := self._folder / "Caddyfile").write_text(OPTIONS + site)
        env = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self._folder))
        env |= {"CUTCARD_DOMAIN": f"localhost:{self._port}", "CUTCARD_UPSTREAM": f"127.0.0.1:{dealer.port}"}
        log = self._stack.enter_context((self._folder / "caddy.log").open("w"))
        process = subprocess.Popen(["caddy", "run", "--config", config], env=os.environ | env, stderr=log)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        for _ in range(300):
            try:
                return self.status("/healthz")
            except OSError:
                time.sleep(0.1)
        raise AssertionError((self._folder / "caddy.log").read_text())

    def status(self, path):
        trusting = ssl.create_default_context(cafile=self._authority)
        connection = HTTPSConnection("localhost", self._port, context=trusting, timeout=30)
        self._stack.callback(connection.close)
        connection.request("GET", path)
        return connection.getresponse().status

    def trusting_profile(self):
        (profile := self._folder / "firefox").mkdir()
        certutil = ["certutil", "-d", f"sql:{profile}"]
        subprocess.run([*certutil, "-N", "--empty-password"], check=True)
        subprocess.run([*certutil, "-A", "-n", "caddy", "-t", "C,,", "-i", self._authority], check=True)
        return profile


@pytest.fixture
def caddy(tmp_path):
    with ExitStack() as stack:
        yield Caddy(tmp_path, stack)


@pytest.mark.parametrize("proxy", ["Caddyfile", "tunnel"])
def test_a_guest_plays_over_https_and_outlasts_a_restart(
    proxy, caddy, downloads, serve_process, pytestconfig, tmp_path
):
    flags = ["--data", tmp_path / "data", "--public-url", caddy.url, "--trust-proxy", "127.0.0.1"]
    dealer = serve_process(*flags)
    caddy.start(TUNNEL if proxy == "tunnel" else (pytestconfig.rootpath / proxy).read_text(), dealer)
    assert caddy.status("/metrics") == 401
    with firefox(downloads, caddy.trusting_profile()) as browser, connect(dealer.url) as client:
        host = client.create("ada", game="holdem", seats=2, options={"hands": 1})
        assert host.link == f"{caddy.url}/t/{host.code}"
        browser.sit(host.link, "bo")
        browser.play_a_hand(host)
        assert browser.invite_link() == host.link

        dealer.stop()
        browser.until(lambda: "Reconnecting" in browser.text())
        assert caddy.status("/healthz") == 502
        serve_process(*flags, port=dealer.port)
        browser.until(lambda: "Reconnecting" not in browser.text())

        with connect(dealer.url) as another:
            code = another.create("ada").code
        browser.sit(f"http://localhost:{dealer.port}/t/{code}", "cy")
        assert browser.invite_link() == f"{caddy.url}/t/{code}"
