"""Chips, blinds owed and names belong to a player, whatever seat, token or connection it has."""

import logging

from cutcard_server.store.postgres.store import PostgresStore
from tests.support.party import Party, announced, let_the_lowest_seat_win, posted, secret

LAPTOP, TABLET = "the laptop's own fresh token", "the tablet's own fresh token"


async def bo_wins(party, chips):
    await party.deal()
    await party.play(f"raise {chips}, call, bet 10, fold")


async def test_a_secret_is_in_no_frame_log_or_stored_byte(venue, caplog):
    caplog.set_level(logging.DEBUG, "cutcard")
    party = await Party.of(venue, 2)
    await bo_wins(party, 400)
    for wire in party:
        for command in ("look", "ledger", "record", "tables"):
            await wire.ok(command)
    short = await venue.wire()
    await short.refused("bad_message", "join", table=party.code, player="player secret")
    await venue.stop()
    stored = b"".join(path.read_bytes() for path in venue.folder.iterdir())
    assert b"ada" in stored and b"player secret" not in stored
    assert "player secret" not in caplog.text + str([wire.frames for wire in (*party, short)])


async def test_a_stack_follows_its_player_to_another_seat_across_a_restart(venue):
    party = await Party.of(venue, 2)
    await bo_wins(party, 400)
    await party.leave("bo")
    await party.join("cy")
    await venue.restart()
    await party.resume()
    await party.join("bo", seat=4, buy_in=1000)
    assert (await party.state())["chips"] == [600, 1000, 0, 0, 1400, 0]
    assert await party.ledger() == {"bo": (1000, 1400), "cy": (1000, 1000), "ada": (1000, 600)}


async def test_a_connection_that_leaves_and_joins_again_is_the_same_player(venue):
    party = await Party.of(venue, 1)
    party.wires["bo"] = bo = await venue.wire()
    await bo.ok("join", table=party.code, name="bo")
    await bo_wins(party, 400)
    await bo.ok("leave")
    assert (await bo.ok("join", table=party.code, seat=3))["view"]["state"]["chips"][3] == 1400
    assert set(await party.ledger()) == {"ada", "bo"}


async def test_so_is_one_that_is_relayed_by_another_node(postgres, open_venue):
    url = await postgres.emptied()
    stores = [await PostgresStore.open(url) for _ in range(2)]
    owner, other = [await open_venue(store=store) for store in stores]
    party = await Party.of(owner, 1)
    party.wires["bo"] = bo = await other.wire()
    await bo.ok("join", table=party.code, name="bo")
    await bo_wins(party, 400)
    await bo.ok("leave")
    await bo.ok("create", name="bo")
    await bo.ok("leave")
    assert (await bo.ok("join", table=party.code))["view"]["state"]["chips"][:2] == [600, 1400]
    assert len((await bo.ok("ledger"))["players"]) == 2
    for venue, store in zip((owner, other), stores, strict=True):
        await venue.close()
        await store.close()


async def test_a_token_that_is_used_again_does_not_give_one_player_two_seats(venue):
    party, bo, cy = await Party.of(venue, 1), await venue.wire(), await venue.wire()
    await bo.ok("join", table=party.code, name="bo", new_token=LAPTOP)
    await bo.ok("leave")
    await bo.ok("join", table=party.code)
    await cy.ok("join", table=party.code, name="cy", new_token=LAPTOP)
    assert await party.ledger() == dict.fromkeys(["ada", "bo", "cy"], (1000, 1000))


async def test_joining_again_with_the_secret_returns_to_the_seat(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    first, hand = party.wires["bo"], await party.wires["bo"].hand()
    second = await party.join("bo")
    assert (second.seat, await second.hand(), (await first.closed())[0]) == (1, hand, 4000)
    assert len((await second.view())["people"]) == 2


async def test_a_moved_seat_cannot_be_taken_back_by_the_old_token(venue):
    party = await Party.of(venue, 2)
    phone, laptop = party.wires["bo"], await venue.wire()
    for _ in range(2):
        reply = await laptop.ok("join", token=phone.token, new_token=LAPTOP, player=secret("the laptop"))
        assert (reply["seat"], reply["token"]) == (1, LAPTOP)
    await venue.restart()
    woken = await venue.wire()
    for fields in ({}, {"new_token": TABLET}):
        error = await woken.ask("join", token=phone.token, **fields)
        assert (error["code"], error["moved"]) == ("bad_token", True)
    assert (await party.join("the laptop")).seat == 1


async def test_a_leaver_folds_at_once_and_the_one_who_stays_wins(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    await party.play("raise 300, call")
    await party.leave("bo")
    assert (await party.state())["to_act"] is None and not (await party.host.view())["shown"]
    assert await party.ledger() == {"ada": (1000, 1300), "bo": (1000, 700)}


async def test_a_leaver_who_is_all_in_stays_in_and_nobody_else_gets_its_cards(venue):
    party = await Party.of(venue, 3, seats=3)
    await party.deal()
    await party.play("fold, raise 1000")
    hand = await party.wires["bo"].hand()
    await party.leave("bo")
    await party.refused("table_full", "dee")
    assert await (await party.join("bo")).hand() == hand
    assert sum((await party.play("call"))["chips"]) == 3000


async def test_coming_back_without_chips_is_an_announced_rebuy(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 2, min_buy_in=200)
    await party.deal()
    assert (await party.play("raise 1000, call"))["needs_rebuy"] == [1]
    await party.leave("bo")
    await party.join("bo", buy_in=300)
    assert (await announced(party.host))[-1] == (1, "rebuys to 300")
    assert await party.ledger() == {"ada": (1000, 2000), "bo": (1300, 300)}


async def test_a_blind_is_still_owed_after_a_change_of_seats_and_a_restart(venue):
    party = await Party.of(venue, 2)
    await party.join("cy", seat=3)
    await party.join("dee", seat=4)
    assert posted(await party.deal()) == {1: "small_blind", 3: "big_blind"}
    await party.fold_round()
    await party.leave("dee")
    await venue.restart()
    await party.resume()
    await party.join("dee", seat=2)
    assert posted(await party.deal()) == {3: "small_blind", 0: "big_blind", 2: "missed_blind"}


async def test_a_blind_is_not_dodged_by_lending_the_seat_for_it(venue):
    party = await Party.of(venue, 5)
    await party.deal()
    await party.fold_round()
    await party.leave("dee")
    await party.join("flo", seat=3)
    for _ in range(2):
        await party.deal()
        await party.fold_round()
    await party.leave("flo")
    await party.join("dee", seat=3)
    assert posted(await party.deal())[3] == "missed_blind"


async def test_a_watcher_takes_a_seat_in_mid_hand_and_plays_the_next(venue):
    party = await Party.of(venue, 2)
    watching = await party.join("cy", watch=True)
    await party.deal()
    assert await (await party.join("cy")).hand() == []
    await watching.ok("leave")
    await party.fold_round()
    assert (await party.deal())["playing"] == [0, 1, 2]
    assert [person["name"] for person in (await party.host.view())["people"]] == ["ada", "bo", "cy"]


async def test_names_that_look_alike_are_told_apart(venue):
    (host,) = await venue.seated(1, seats=12)
    alike = ["ada", "ADA", "a\u200bda", "\uff41da", "ada\ufe0f", "\u0430d\u0430", "a da"]
    for number, name in enumerate(alike, 2):
        reply = await (await venue.wire()).ok("join", table=host.table, name=name)
        assert reply["view"]["people"][-1]["name"] == f"{name} ({number})"


async def test_a_leavers_name_is_not_given_to_another_player(venue):
    party = await Party.of(venue, 2)
    await party.leave("bo")
    await (await venue.wire()).ok("join", table=party.code, name="bo")
    assert set(await party.ledger()) == {"ada", "bo", "bo (2)"}


async def test_a_name_must_show_something_in_any_script(venue):
    (host,), wire = await venue.seated(1), await venue.wire()
    for name in ("\u200b", "\u3164", "\u2800 \u2060", "\ufe0f", "\u0301", "\U000e0041", "\u2065"):
        assert "empty" in await wire.refused("bad_message", "join", table=host.table, name=name)
        assert "empty" in await wire.refused("bad_message", "create", name=name)
    for name in ("李雷", "علی\u200cرضا", "Жанна", "प्रिया", "น้ำ", "שרה", "민준", "👩\u200d👩\u200d👧", "❤️", "🇳🇴", "adá"):
        assert (await wire.ok("join", table=host.table, name=name))["view"]["people"][1]["name"] == name
        await wire.ok("leave")
    await host.ok("say", text="\u2800")


async def test_past_the_limit_of_players_only_those_who_are_square_are_forgotten(open_venue):
    party = await Party.of(await open_venue({"players": 3}), 2)
    await bo_wins(party, 400)
    await party.leave("bo")
    for number in range(6):
        await party.join(f"guest {number}")
        await party.leave(f"guest {number}")
    assert await party.ledger() == {"bo": (1000, 1400), "guest 5": (1000, 1000), "ada": (1000, 600)}
    await party.join("cy")
    await party.deal()
    await party.fold_round()
    await party.leave("cy")
    assert "limit players is 3" in await party.refused("limit_reached", "dee")
    await party.join("bo")


async def test_a_debt_stays_under_the_name_that_it_was_run_up_under(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    await party.play("raise 300, call")
    await party.leave("bo")
    for watch in (False, True):
        loser = await venue.wire()
        await loser.ok("join", table=party.code, name="nobody", player=secret("bo"), watch=watch)
        await loser.ok("leave")
    await (await venue.wire()).ok("join", table=party.code, name="bo", player=secret("somebody new"))
    assert await party.ledger() == {"ada": (1000, 1300), "bo (2)": (1000, 1000), "bo": (1000, 700)}
