"""Database URLs as psql takes them: TLS, several hosts, and libpq's own parameters."""

import asyncio
import socket
from contextlib import closing

import pytest
import trustme
import uvloop

from cutcard_server.store import StoreError
from cutcard_server.store.postgres.connection import Connector
from tests.support.postgres import PASSWORD, Postgres, query

ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"

ELSEWHERE = "127.1"
"""A node takes this for the name of another machine. The system reads it as 127.0.0.1, without a lookup."""


@pytest.fixture(autouse=True)
def empty_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture(scope="module")
def secured(postgres, tmp_path_factory):
    """The URL of a server with TLS, and the files of its root certificate and of a stranger's."""
    folder, authority = tmp_path_factory.mktemp("roots"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "own.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other.pem")
    pem = authority.issue_cert("127.0.0.1", ELSEWHERE).private_key_and_cert_chain_pem.bytes()
    with closing(Postgres(certificate=pem)) as server:
        yield server.database(), folder / "own.pem", folder / "other.pem"


async def value(url, statement="SELECT 1"):
    db = await Connector(url).connect(6)
    try:
        return (await db.run(statement))[0][0]
    finally:
        db.close()


async def refusal(url):
    with pytest.raises(StoreError) as refused:
        await value(url)
    assert PASSWORD not in str(refused.value) and "\n" not in str(refused.value)
    return str(refused.value)


async def test_verify_full_connects_or_gives_its_real_cause(secured, database):
    url, own, other = secured
    verify = "?sslmode=verify-full"
    assert await value(f"{url}{verify}&sslrootcert={own}", ENCRYPTED)
    assert 'root.crt" does not exist' in await refusal(url + verify)
    assert 'pemx" does not exist' in await refusal(f"{url}{verify}&sslrootcert={own}x")
    assert "certificate verify failed" in await refusal(f"{url}{verify}&sslrootcert={other}")
    assert "does not support SSL" in await refusal(f"{database}{verify}&sslrootcert={own}")
    assert "could not read root certificate" in await refusal(f"{url}{verify}&sslrootcert={__file__}")
    assert "invalid sslmode" in await refusal(f"{url}?sslmode=yes")


async def test_a_demand_for_channel_binding_is_met_or_refused(secured, database):
    demand = "sslmode=require&channel_binding=require"
    assert await value(f"{secured[0]}?{demand}", ENCRYPTED)
    assert "does not support SSL" in await refusal(f"{database}?{demand}")
    assert "channel binding required" in await refusal(f"{secured[0]}?{demand}&sslmode=disable")


async def test_the_systems_roots_can_be_asked_for(secured, database, monkeypatch):
    (url, own, other), demand = secured, "sslrootcert=system"
    monkeypatch.setenv("SSL_CERT_FILE", str(other))
    assert "certificate verify failed" in await refusal(f"{url}?{demand}")
    monkeypatch.setenv("SSL_CERT_FILE", str(own))
    assert await value(f"{url}?{demand}", ENCRYPTED)
    assert "does not support SSL" in await refusal(f"{database}?{demand}")
    assert "needs TLS" in await refusal(f"{url}?{demand}&sslmode=disable")


@pytest.mark.parametrize(
    "parameters",
    [
        "connect_timeout=10&channel_binding=prefer&keepalives=0",
        "gssencmode=disable&sslcompression=0&sslsni=1&client_encoding=LATIN1&load_balance_hosts=random",
        "target_session_attrs=any&fallback_application_name=cards&connect_timeout=0&sslmode=",
        "options=-c%20default_transaction_isolation%3Dserializable&statement_timeout=9000",
        "require_auth=scram-sha-256&hostaddr=127.0.0.1&ssl=false",
    ],
)
async def test_libpqs_parameters_are_taken(database, parameters):
    assert await value(f"{database}?{parameters}", "SHOW transaction_isolation") == "read committed"


async def test_other_parameters_are_settings_of_the_server(database):
    assert await value(f"{database}?search_path=a,%20b%5Cc", "SHOW search_path") == "a, b\\c"
    assert await value(database, "SHOW application_name") == "cutcard"


@pytest.mark.parametrize(
    ("parameter", "cause"),
    [
        ("gssencmode=require", "GSSAPI encryption required"),
        ("require_auth=md5", 'requirement "md5" failed'),
        ("target_session_attrs=standby", "target_session_attrs"),
        ("connect_timeout=soon", "connect_timeout"),
        ("channel_binding=yes", "channel_binding"),
        ("keepalives_count=99999", "KEEPCNT"),
        ("no_such_thing=1", "no_such_thing"),
        ("sslmode", "a database URL looks like"),
        ("application_name=%00&sslmode=require", "a database URL looks like"),
    ],
)
async def test_what_cannot_be_done_is_refused_with_its_cause(database, parameter, cause):
    assert cause in await refusal(f"{database}?{parameter}")


async def test_a_host_that_is_no_name_is_refused(database):
    assert "cannot connect" in await refusal(database.replace("127.0.0.1", "a..b"))


async def test_a_connection_that_the_server_ends_is_known_to_be_closed(database):
    db = await Connector(database).connect(6)
    [(process,)] = await db.run("SELECT pg_backend_pid()")
    assert not db.closed
    await query(database, "SELECT pg_terminate_backend($1, 5000)", process)
    assert db.closed


@pytest.mark.parametrize("spelling", ["ssl=true", "requiressl=1"])
async def test_other_spellings_of_require_insist_on_tls(database, spelling):
    assert "does not support SSL" in await refusal(f"{database}?{spelling}")


async def test_a_database_on_another_machine_must_prove_who_it_is(secured, database, monkeypatch):
    url, own, other = secured
    url, without_tls = (each.replace("127.0.0.1", ELSEWHERE) for each in (url, database))
    monkeypatch.setenv("SSL_CERT_FILE", str(other))
    assert "certificate verify failed" in await refusal(url)
    assert "sslmode is verify-full unless" in await refusal(without_tls)
    assert await value(f"{url}?sslrootcert={own}", ENCRYPTED) and await value(f"{url}?sslmode=require", ENCRYPTED)
    assert await value(f"{without_tls}?sslmode=disable") and await value(database.replace("127.0.0.1", "localhost"))
    monkeypatch.setenv("SSL_CERT_FILE", str(own))
    assert await value(url, ENCRYPTED)


async def test_it_must_wherever_its_host_is_named(postgres, database, monkeypatch, tmp_path):
    url = database.replace(f"127.0.0.1:{postgres.port}", "") + f"?port={postgres.port}"
    services = {"far": "", "open": "sslmode=disable", "bound": "sslmode=prefer\nchannel_binding=require"}
    text = "".join(f"[{name}]\nhost={ELSEWHERE}\n{more}\n" for name, more in services.items())
    (tmp_path / ".pg_service.conf").write_text(text)
    for naming in (f"host={ELSEWHERE}", f"hostaddr={ELSEWHERE}", "service=far", "service=bound"):
        assert "SSL" in await refusal(f"{url}&{naming}")
    assert await value(f"{url}&service=open") and "cannot read" in await refusal(f"{url}&service=other")
    monkeypatch.setenv("PGHOST", ELSEWHERE)
    assert "does not support SSL" in await refusal(url)
    monkeypatch.setenv("PGHOST", str(postgres.folder))
    assert await value(url)


@pytest.mark.parametrize(
    ("demand", "cause"),
    [
        ("PGCHANNELBINDING=require", "channel binding required"),
        ("PGREQUIRESSL=1", "does not support SSL"),
        ("PGGSSENCMODE=require", "GSSAPI encryption required"),
        ("PGREQUIREAUTH=md5", 'requirement "md5" failed'),
        ("PGSSLCERTMODE=require", "did not request an SSL certificate"),
    ],
)
async def test_a_demand_in_the_environment_counts_as_one_in_the_url(database, monkeypatch, demand, cause):
    monkeypatch.setenv(*demand.split("="))
    assert cause in await refusal(database)


async def test_the_url_overrides_the_environment(database, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    assert await value(f"{database}?channel_binding=prefer")


@pytest.mark.parametrize(("default", "used"), [("off", "on"), ("local", "on"), ("remote_apply", "remote_apply")])
async def test_commits_are_synchronous_whatever_the_default(database, default, used):
    assert await value(f"{database}?synchronous_commit={default}", "SHOW synchronous_commit") == used


async def test_a_crash_of_a_database_that_commits_lazily_loses_nothing_acknowledged(open_nodes):
    with closing(Postgres()) as lazy:
        url = lazy.database()
        for setting in ("synchronous_commit = off", "wal_writer_delay = '10s'"):
            await query(url, f"ALTER SYSTEM SET {setting}")
        await query(url, "SELECT pg_reload_conf()")
        (node,) = await open_nodes(1, url=url)
        (host,) = await node.seated(1)
        await host.ok("deal", count=1)
        acknowledged = await query(url, entries := "SELECT count(*) FROM cutcard.entries")
        lazy.stop("immediate")
        lazy.start()
        assert await query(url, entries) == acknowledged
        await node.stop()


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run])
@pytest.mark.parametrize("sslmode", ["disable", "require"])
def test_keepalives_are_set_on_the_socket(secured, run, sslmode):
    async def options():
        db = await Connector(f"{secured[0]}?sslmode={sslmode}&keepalives_idle=31&keepalives_count=4").connect(6)
        get = db._socket.getsockopt
        found = [get(socket.IPPROTO_TCP, option) for option in (socket.TCP_KEEPIDLE, socket.TCP_KEEPCNT)]
        found.append(get(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
        db.close()
        return found

    assert run(options()) == [31, 4, 1]


async def test_a_silent_host_is_passed_over_after_connect_timeout(database):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = database.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        async with asyncio.timeout(30):
            (await Connector(f"{url}?connect_timeout=1").connect(600)).close()


async def test_a_unix_socket_is_reached_by_the_host_parameter(postgres, database):
    name = database.rpartition("/")[2]
    assert await value(f"postgresql://dealer@/{name}?host={postgres.folder}&port={postgres.port}&keepalives_idle=5")


async def test_a_node_finds_the_primary_behind_a_standby_and_follows_a_failover(open_store):
    with closing(Postgres()) as primary:
        url = primary.database()
        await open_store(url)
        with closing(Postgres(primary=primary)) as standby:
            on_standby = url.replace(f":{primary.port}/", f":{standby.port}/")
            assert "read-only" in await refusal(on_standby)
            listed = f"host=127.0.0.1,127.0.0.1&port={standby.port},{primary.port}"
            assert await value(f"postgresql://dealer:{PASSWORD}@/cards0?{listed}", "SHOW port") == str(primary.port)
            store = await open_store(url.replace("@", f"@127.0.0.1:{standby.port},"))
            await store.register("127.0.0.1:1")
            primary.stop()
            standby.promote()
            ((promoted,),) = await query(on_standby, "SELECT now()")
            renewed = "SELECT FROM cutcard.nodes WHERE lease_until > $1::timestamptz + interval '6 s'"
            async with asyncio.timeout(30):
                while not (await query(on_standby, renewed, promoted) and store.usable):
                    await asyncio.sleep(0.02)
            assert await store.count() == 0
            await store.close()
