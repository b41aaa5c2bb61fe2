// The cards and rules that every peer's dealer shares. A card is a small integer, the cheapest form on any wire.

export const SEATS = 4;
export const HOLDEM_SEATS = 6;
export const PACK = Array.from({ length: 52 }, (_, card) => card);

// Math.random and not the system's randomness: a peer is not charged for a shuffle as good as cutcard's.
export function shuffledPack() {
  const deck = PACK.slice();
  for (let i = deck.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    const card = deck[i];
    deck[i] = deck[j];
    deck[j] = card;
  }
  return deck;
}

export function canDeal(deck, count) {
  return Number.isInteger(count) && count > 0 && count * SEATS <= deck.length;
}

/** Takes `count` cards for each seat off the deck, one at a time from the host's left, and returns them by seat. */
export function dealFrom(deck, count) {
  const hands = [];
  for (let seat = 0; seat < SEATS; seat++) hands.push([]);
  for (let i = 1; i <= count * SEATS; i++) hands[i % SEATS].push(deck.pop());
  return hands;
}
