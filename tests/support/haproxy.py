"""A real HAProxy on loopback, with the configuration that docs/scaling.md gives."""

import asyncio
import csv
import re
import shutil
import ssl
import subprocess
import tempfile
from pathlib import Path

import trustme

from tests.support.postgres import free_port

PAGE = Path(__file__).parents[2] / "docs" / "scaling.md"
PROGRAM = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")


def configuration(folder, port, node_ports):
    """The page's own text, with other addresses and paths."""
    (text,) = re.findall(r"```haproxy\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    ports = iter(node_ports)
    text, servers = re.subn(r"(?m)^( +server \w+) \S+", lambda found: f"{found[1]} 127.0.0.1:{next(ports)}", text)
    text, binds = re.subn(r"(?m)^( +bind) \S+", rf"\1 127.0.0.1:{port}", text)
    text, paths = re.subn(r"/(run|etc)/haproxy", str(folder), text)
    assert (servers, binds, paths) == (len(node_ports), 1, 3)
    return text


class Balancer:
    """`tls` trusts its certificate, and the one in `node_pem`, which the nodes must present. So does `root_pem`."""

    def __init__(self, node_ports):
        self._folder, self.port = Path(tempfile.mkdtemp(prefix="cutcard-ha-")), free_port()
        self.url = f"wss://127.0.0.1:{self.port}"
        authority, self.tls = trustme.CA(), ssl.create_default_context()
        authority.configure_trust(self.tls)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(self._folder / "cards.pem")
        self.root_pem, self.node_pem = self._folder / "nodes.crt", self._folder / "node.pem"
        authority.cert_pem.write_to_path(self.root_pem)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(self.node_pem)
        (file := self._folder / "haproxy.cfg").write_text(configuration(self._folder, self.port, node_ports))
        self._process = subprocess.Popen([PROGRAM, "-db", "-f", file])

    async def ask(self, command):
        assert self._process.poll() is None, "HAProxy has ended"
        try:
            reader, writer = await asyncio.open_unix_connection(self._folder / "admin.sock")
        except OSError:  # It is still starting.
            return ""
        writer.write(f"{command}\n".encode())
        answer = await reader.read()
        writer.close()
        return answer.decode()

    async def states(self):
        """`UP` for each node that takes new clients, in their order."""
        rows = csv.DictReader((await self.ask("show stat -1 4 -1")).splitlines())
        return [row["status"] if row["check_status"] != "INI" else "unchecked" for row in rows]

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
