"""The ledger as files for a spreadsheet: from the dealer, and from the terminal."""

import csv
import io

import pytest

from tests.support.games import AT_ONCE
from tests.support.party import Party, let_the_lowest_seat_win, secret
from tests.support.session import seating  # noqa: F401

NOON_S = 1_700_000_000 - 1_700_000_000 % 86_400 + 12 * 3_600
"""2023-11-14 12:00:00 UTC."""


def table_in(text):
    """The rows by their headings. What is not in quotes is read as a number."""
    assert text.startswith("\ufeff")
    headings, *rows = csv.reader(io.StringIO(text[1:], newline=""), quoting=csv.QUOTE_NONNUMERIC, strict=True)
    return [dict(zip(headings, row, strict=True)) for row in rows]


async def ids(wire):
    return {row["name"]: row["id"] for row in (await wire.ok("ledger"))["players"]}


async def test_each_file_is_one_table_and_the_ids_join_them(venue):
    party = await Party.of(venue, 3)
    assert list((await party.host.ok("ledger", csv=True))["files"]) == ["ledger"]
    await party.deal()
    await party.play("raise 30, fold, fold")
    await party.host.ok("bot")
    reply, id = await party.wires["bo"].ok("ledger", csv=True), await ids(party.host)
    ledger, payments = table_in(reply["files"]["ledger"]), table_in(reply["files"]["payments"])
    assert " ".join(ledger[0]) == "name bought_in chips net id bot came_utc left_utc table tournament rank"
    assert [list(row.values())[:6] for row in ledger] == [
        ["ada", 1000, 1015, 15, id["ada"], 0],
        ["bot 3", 1000, 1000, 0, id["bot 3"], 1],
        ["bo", 1000, 995, -5, id["bo"], 0],
        ["cy", 1000, 990, -10, id["cy"], 0],
    ]
    assert " ".join(payments[0]) == "payer payee amount payer_id payee_id table"
    assert [list(row.values())[:5] for row in payments] == [
        ["cy", "ada", 10, id["cy"], id["ada"]],
        ["bo", "ada", 5, id["bo"], id["ada"]],
    ]
    assert {row["table"].lstrip("'") for row in ledger + payments} == {party.code}
    assert "files" not in await party.host.ok("ledger")


async def test_the_house_is_named_and_has_no_id(venue):
    party = await Party.of(venue, 1, game="blackjack", seats=1)
    while not (net := (await party.host.ok("ledger"))["players"][0]["net"]):
        await party.deal()
        await party.play("bet 10")
        await party.fold_round()
    (row,) = table_in((await party.host.ok("ledger", csv=True))["files"]["payments"])
    house, ada = ("payer", "payee") if net > 0 else ("payee", "payer")
    assert (row[house], row[f"{house}_id"], row[ada], row["amount"]) == ("the house", "", "ada", abs(net))


async def test_a_free_table_has_only_the_headings(venue):
    (ada,) = await venue.seated(1)
    assert table_in((await ada.ok("ledger", csv=True))["files"]["ledger"]) == []


async def test_no_name_becomes_a_formula_a_number_a_date_or_another_column(venue):
    guarded = ["007", "1/2", "TRUE", "false", "=1+1", "-5", "+5", "@x", "May 1", "dec-25", "1e5", "٣", "＝1", "'x", '"']
    plain = ['a "b", c', "a;=1", "May", "Зоя", "美咲", "نور", "Zoë 🂡"]
    party = await Party.of(venue, 1)
    for name in guarded + plain:
        await party.join(name)
        await party.leave(name)
    rows = table_in((await party.host.ok("ledger", csv=True))["files"]["ledger"])
    assert [row["name"] for row in rows] == ["ada", *(f"'{name}" for name in guarded), *plain]


async def test_the_names_in_the_payments_stay_text_too(venue):
    party = await Party.of(venue, 1)
    await party.host.ok("rename", name="=1+1")
    await party.join("007")
    await party.deal()
    await party.play("fold")
    (row,) = table_in((await party.host.ok("ledger", csv=True))["files"]["payments"])
    assert (row["payer"], row["payee"]) == ("'=1+1", "'007")


async def test_a_player_has_one_id_at_unlisted_tables_and_another_at_each_listed_one(venue):
    async def ids_at_a_table(host, guest, **create):
        ada, bo = await venue.wire(), await venue.wire()
        await ada.ok("create", name=host[0], player=secret(host[1]), game="holdem", **create)
        await bo.ok("join", table=ada.table, name=guest[0], player=secret(guest[1]))
        return await ids(ada)

    first = await ids_at_a_table(("ada", "ada"), ("bo", "bo"))
    await venue.restart()
    assert await ids_at_a_table(("Bob", "bo"), ("Ada L", "ada")) == {"Bob": first["bo"], "Ada L": first["ada"]}
    others = [await ids_at_a_table(("ada", "ada"), ("bo", "bo"), listed=True) for _ in range(2)]
    others.append(await ids_at_a_table(("ada", "cy"), ("bo", "dee")))
    assert len({id for table in (first, *others) for id in table.values()}) == 8


async def test_an_id_stays_through_a_new_name_a_new_device_and_a_return(venue):
    party = await Party.of(venue, 2)
    id, bo = (await ids(party.host))["bo"], party.wires["bo"]
    await bo.ok("rename", name="bob")
    phone = await venue.wire()
    await phone.ok("join", token=bo.token, new_token="t" * 22, player=secret("bo's phone"))
    assert (await ids(phone))["bob"] == id
    await phone.ok("leave")
    await party.join("bo")
    assert list((await ids(party.host)).values())[1:] == [id]


async def test_a_player_who_watches_before_sitting_down_has_its_usual_id(venue):
    usual, party = await Party.of(venue, 2), await Party.of(venue, 1)
    await party.join("bo", watch=True)
    await party.join("bo")
    assert await ids(party.host) == await ids(usual.host)


async def test_players_without_a_secret_have_ids_of_their_own(venue):
    tables = [await venue.seated(2, game="holdem") for _ in range(2)]
    assert len({id for ada, _ in tables for id in (await ids(ada)).values()}) == 4


async def test_the_times_are_of_the_first_coming_and_the_last_going(venue):
    def at(minute):
        venue.server._dealer.clock.wall = lambda: NOON_S + 60 * minute

    async def times():
        reply = await party.host.ok("ledger", csv=True)
        rows = table_in(reply["files"]["ledger"])
        assert (reply["players"][0]["came_at"], rows[0]["came_utc"]) == (NOON_S * 1000, "2023-11-14 12:00:00")
        return {row["name"]: (row["came_utc"][14:16], row["left_utc"][14:16]) for row in rows[1:]}

    at(0)
    party = await Party.of(venue, 1)
    at(1)
    await party.join("bo")
    await party.join("cy", watch=True)
    at(2)
    await party.leave("bo")
    assert await times() == {"bo": ("01", "02")}
    at(3)
    await party.join("bo")
    cy = await party.join("cy")
    assert await times() == {"bo": ("01", ""), "cy": ("03", "")}
    at(4)
    cy.drop()
    await party.host.wait_for("went_away")
    at(5)
    await party.host.ok("kick", seat=1)
    assert await times() == {"bo": ("01", "05"), "cy": ("03", "04")}
    at(6)
    await (await venue.wire()).ok("join", token=cy.token)
    assert await times() == {"bo": ("01", "05"), "cy": ("03", "")}


async def test_a_preview_gives_the_files_to_a_player_who_has_left_and_to_no_stranger(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    await party.leave("bo")
    wire, files = await venue.wire(), (await party.host.ok("ledger", csv=True))["files"]
    assert len(files) == 2
    assert (await wire.ok("preview", table=party.code, player=secret("bo"), csv=True))["files"] == files
    for fields in ({"player": secret("bo")}, {"player": secret("cy"), "csv": True}, {"csv": True}):
        assert "files" not in await wire.ok("preview", table=party.code, **fields)


@pytest.fixture
async def ada(sit):
    """In the terminal, having lost a hand to a player with an odd name."""
    ada = await sit("ada", game="holdem", options=AT_ONCE | {"hands": 1})
    await sit('=Зоя, "Z"')
    await ada.table.until(lambda: ada.table.turn)
    await ada.table.act("fold")
    return ada


async def test_the_terminal_writes_the_bytes_that_the_dealer_gives(venue, ada, tmp_path):
    ada.types(f"ledger {tmp_path / 'may.1.csv'}")
    assert await ada.skips_to("The ledger") == f"The ledger is in {tmp_path / 'may.1.csv'}."
    await ada.reads(f"The payments are in {tmp_path / 'may.1-payments.csv'}.")
    await (wire := await venue.wire()).ok("join", table=ada.table.code, watch=True)
    files = (await wire.ok("ledger", csv=True))["files"]
    assert (tmp_path / "may.1.csv").read_bytes() == files["ledger"].encode()
    assert (tmp_path / "may.1-payments.csv").read_bytes() == files["payments"].encode()


@pytest.mark.parametrize("taken", ["may.csv", "may-payments.csv"])
async def test_the_terminal_writes_nothing_if_either_name_is_taken_and_can_try_again(ada, tmp_path, taken):
    (tmp_path / taken).write_text("April")
    ada.types(f"ledger {tmp_path / 'may.csv'}")
    assert f"{taken}: it exists already" in await ada.skips_to("The ledger was not saved")
    assert {file.name: text for file in tmp_path.glob("*.csv") if (text := file.read_text())} == {taken: "April"}
    (tmp_path / taken).unlink()
    ada.types(f"ledger {tmp_path / 'may.csv'}")
    await ada.skips_to("The payments are in")
    assert len(table_in((tmp_path / "may.csv").read_bytes().decode())) == 2


async def test_a_tournaments_rows_say_so_and_have_the_ranks(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 2, tournament="turbo")
    await party.deal()
    await party.play("raise 1000, call")
    rows = csv.DictReader((await party.host.ok("ledger", csv=True))["files"]["ledger"][1:].splitlines())
    assert [(row["name"], row["tournament"], row["rank"]) for row in rows] == [("ada", "1", "1"), ("bo", "1", "2")]
