"""The rules for `move` and `undo`: who may take what from where, where it comes to lie, and taking that back."""

from cutcard.commands import End, Move, Undo
from cutcard.errors import BadMessage, NoSuchCard, NotAllowed, NotEnoughCards
from cutcard.limits import REFEREE
from cutcard.shuffling import Randomness, Stream, permutation, permuted
from cutcard.view import lay, lift
from cutcard.wording import counted
from cutcard_server.engine.context import Context, lands_face_up, read_cards, require_seat
from cutcard_server.engine.facts import CardMove, Fact, Moved, UndoAsked, UndoDeclined, Undone
from cutcard_server.engine.piles import BUILT_IN, DECK, HOLDER, MUCK, check_name, check_new_piles, owner
from cutcard_server.engine.rules.shuffles import first_shuffle, shuffled
from cutcard_server.engine.state import Table
from cutcard_server.engine.visibility import reveals, sees
from cutcard_server.engine.wording import name_at, names_at, pile_words


def move(table: Table, place: int, command: Move, context: Context) -> list[Fact]:
    if [command.cards, command.count, command.keep].count(None) != 2:
        raise BadMessage("move takes exactly one of cards, count and keep")
    if place != REFEREE:
        require_seat(table, place, "move cards")
    source, target = command.source, command.to
    if source not in table.piles:
        check_name(source, table.seats)
    check_new_piles([target], table.piles, table.seats, context.limits)
    if source == MUCK:
        raise NotAllowed("nobody takes from the muck; gather returns its cards to the deck")
    if source in HOLDER and not sees(place, source, False):
        raise NotAllowed(f"nobody else takes from {pile_words(table, source)}; its holder must pass you the cards")
    up = lands_face_up(table, target, command.face)
    random = _randomness(table, context)
    take = _named(table, place, command, up) if command.cards else _counted(table, place, command, random)
    if command.face is None and target not in BUILT_IN and not table.piles.get(target):
        up = all(table.piles[source][position] in table.up for position in take)

    first = first_shuffle(table, place, context) if source == DECK else None
    piles = table.piles | {DECK: first.deck} if first else table.piles
    card_move, result = card_move_of(table, piles, source, target, take, up, command.at)
    card_moves = [card_move]
    if command.shuffle and target != DECK:
        face_up = table.up.difference(card_move.was_up).union(card_move.now_up)
        card_moves += _shuffle_pile(target, result, face_up, card_move.target_shown, random)
    # The order in which a whole hand leaves is the dealer's choice too, and it matters where it lies face down.
    picked = command.count is not None and command.count < len(piles[source])
    ordered = command.cards is None and len(take) > 1 and not (up or command.shuffle or target in (MUCK, *HOLDER))
    at_random = source in HOLDER and (picked or ordered)
    decided: list[Fact] = [first] if first else []
    decided.append(Moved(place, at_random, card_moves))
    if command.shuffle and target == DECK:
        decided.append(shuffled(table, result, place, "move", context, after=first))
    return decided


def _randomness(table: Table, context: Context) -> Randomness:
    """A move that waits for the seats' cuts is decided twice, and has to come out as its call said."""
    if table.commitment is None:
        return context.randomness(table, "move", table.moves)
    return Stream(b"cutcard.v1.move %d " % table.moves + table.commitment.secret)


def _named(table: Table, place: int, command: Move, up: bool) -> list[int]:
    """Where the named cards lie. Only cards that the sender sees are searched, so a refusal confirms no guess."""
    codes = table.codes
    pile = table.piles.get(command.source, [])
    seen = [position for position, card in enumerate(pile) if sees(place, command.source, card in table.up)]
    if command.source in HOLDER:
        seen.sort(key=lambda position: table.privacy(pile[position]))
    if up and command.source == command.to and command.source in HOLDER:
        # Showing a card of which one copy is already shown means the other copy.
        seen.sort(key=lambda position: pile[position] in table.up)
    copies: dict[str, list[int]] = {}
    for position in reversed(seen):
        copies.setdefault(codes[pile[position]], []).append(position)
    take: list[int] = []
    for code in read_cards(command.cards or []):
        if not copies.get(code):
            another = "other " if code in copies else ""
            raise NoSuchCard(f"you see no {another}{code} in {command.source}; name cards that you see, or use count")
        take.append(copies[code].pop())
    return take


def _counted(table: Table, place: int, command: Move, random: Randomness) -> list[int]:
    pile = table.piles.get(command.source, [])
    kept = command.keep or 0
    count = command.count or len(pile) - kept
    if not 0 < count <= len(pile):
        wanted = f"{count} cannot be taken" if command.count else f"keeping {kept} leaves none to move"
        held = counted(len(pile), "card")
        raise NotEnoughCards(f"{pile_words(table, command.source).removeprefix('the ')} has {held}, so {wanted}")
    if command.source in HOLDER:
        # Even a whole hand leaves in a random order: its own order would reveal when each card arrived.
        return [kept + position for position in permutation(len(pile) - kept, random)[:count]]
    take = list(range(kept, kept + count))
    seat = owner(command.source)
    if seat not in (None, place) and place != REFEREE and not table.up.issuperset(pile[kept : kept + count]):
        raise NotAllowed(f"nobody else takes face-down cards from {pile_words(table, command.source)}")
    return take


def card_move_of(
    table: Table, piles: dict[str, list[int]], source: str, target: str, take: list[int], up: bool, at: End
) -> tuple[CardMove, list[int]]:
    """The `CardMove` that takes these cards one at a time, and the target pile as it will lie afterwards."""
    remaining = piles[source].copy()
    cards = lift(remaining, take, len(take))
    result = remaining if source == target else piles.get(target, []).copy()
    shown = table.shown(result) if target in HOLDER else 0
    first, last = (0, shown) if up and target in HOLDER else (shown, len(result))
    put = list(range(last, last + len(cards)) if at == "bottom" else reversed(range(first, first + len(cards))))
    lay(result, put, cards)
    was_up = [card for card in cards if card in table.up]
    source_shown = table.shown(piles[source]) if source in HOLDER else 0
    target_shown = shown + len(cards) if up and target in HOLDER else shown
    return CardMove(source, target, cards, take, put, was_up, cards if up else [], source_shown, target_shown), result


def _shuffle_pile(name: str, pile: list[int], face_up: set[int], shown: int, random: Randomness) -> list[CardMove]:
    """Shuffle a pile other than the deck. A hand's face-up and concealed cards each stay among themselves."""
    card_moves = []
    for start, stop in ((0, shown), (shown, len(pile))):
        if positions := list(range(start, stop)):
            cards = permuted(pile[start:stop], random)
            up = [card for card in cards if card in face_up]
            card_moves.append(CardMove(name, name, cards, positions, positions, up, up, shown, shown, shuffled=True))
    return card_moves


def muck_hand(table: Table, hand: str) -> list[CardMove]:
    """Put a whole hand, if it has cards, on the muck."""
    take = list(range(len(table.piles[hand])))
    return [card_move_of(table, table.piles, hand, MUCK, take, False, "top")[0]] if take else []


def undo(table: Table, place: int, command: Undo, context: Context) -> list[Fact]:
    latest = table.undoable
    if latest is None:
        raise NotAllowed(
            "there is nothing to undo; only the latest deal or move can be taken back, "
            "and only until the cards are shuffled or gathered, or someone sits down or leaves"
        )
    asker = latest.fact.by
    if place != asker:
        require_seat(table, place, "answer an undo")
    if not command.agree:
        if not latest.waiting:
            raise NotAllowed("nobody has asked for an undo, so there is none to decline")
        return [UndoDeclined(place)]

    card_moves = latest.fact.card_moves
    showed = any(reveals(card_move) for card_move in card_moves)
    if latest.waiting:
        if place not in latest.waiting:
            raise NotAllowed(f"you have agreed already; the undo waits for {names_at(table, latest.waiting)}")
        waiting = [seat for seat in latest.waiting if seat != place]
    elif place == asker:
        waiting = [seat for seat in sorted(table.seated_from(place)) if seat != place] if showed else []
    else:
        raise NotAllowed(f"only {name_at(table, asker)}, who made the latest deal or move, may ask to undo it")
    if waiting:
        return [UndoAsked(place, waiting)]

    back = [_taken_back(card_move) for card_move in reversed(card_moves)]
    decided: list[Fact] = [Undone(asker, latest.seq, back)]
    if showed and (deck := _deck_after(table, back)):
        decided.append(shuffled(table, deck, asker, "undo", context))
    return decided


def _taken_back(move: CardMove) -> CardMove:
    shown = move.target_shown, move.source_shown
    return CardMove(move.target, move.source, move.cards, move.put, move.take, move.now_up, move.was_up, *shown)


def _deck_after(table: Table, card_moves: list[CardMove]) -> list[int]:
    deck = table.piles[DECK].copy()
    for card_move in card_moves:
        if card_move.source == DECK:
            lift(deck, card_move.take, len(card_move.cards))
        if card_move.target == DECK:
            lay(deck, card_move.put, card_move.cards)
    return deck
