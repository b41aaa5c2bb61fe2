// The work of cutcard's checkable shuffle: a secret order, a salted hash for each position, one root over them all,
// and a second order that follows from the root and the cuts.

import { createHash, hash, randomBytes } from "node:crypto";
import { PACK } from "../cards.js";

const WORDS_BYTES = 4 * PACK.length;
const SALT_BYTES = 16;
const position = Buffer.alloc(2 + SALT_BYTES);

const expand = (seed, outputLength) => createHash("shake256", { outputLength }).update(seed).digest();

function permutation(words) {
  const order = PACK.slice();
  for (let last = order.length - 1; last > 0; last--) {
    const other = words.readUInt32BE(4 * last) % (last + 1);
    const card = order[last];
    order[last] = order[other];
    order[other] = card;
  }
  return order;
}

export class SealedOrder {
  secret = randomBytes(32);

  constructor() {
    const stream = expand(this.secret, WORDS_BYTES + SALT_BYTES * PACK.length);
    this.order = permutation(stream);
    const hashes = this.order.map((card, index) => {
      const salt = WORDS_BYTES + SALT_BYTES * index;
      position.writeUInt16BE(card);
      stream.copy(position, 2, salt, salt + SALT_BYTES);
      return hash("sha256", position); // As text, which Node makes faster than a Buffer.
    });
    this.root = hash("sha256", hashes.join(""));
  }

  cutBy(cuts) {
    return permutation(expand(this.root + cuts.join(), WORDS_BYTES)).map((index) => this.order[index]);
  }
}
