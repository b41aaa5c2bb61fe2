// SHA-256 (FIPS 180-4) and SHAKE256 (FIPS 202). They are written out here because a page served over plain http has no
// `crypto.subtle`, and `crypto.subtle` has no SHAKE.

/**
 * The first 32 fractional bits of a prime's square or cube root, computed exactly.
 * @param {number} prime @param {bigint} degree
 */
function fractionOfRoot(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= scaled) root |= bit;
  return Number(root & 0xffffffffn);
}

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
const SHA_START = Int32Array.from(PRIMES.slice(0, 8), (prime) => fractionOfRoot(prime, 2n));
const SHA_ROUNDS = Int32Array.from(PRIMES, (prime) => fractionOfRoot(prime, 3n));

/** @param {number} word @param {number} bits */
const right = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / 64) * 64);
  const words = new DataView(padded.buffer);
  padded.set(message);
  padded[message.length] = 0x80;
  words.setBigUint64(padded.length - 8, BigInt(message.length * 8));
  const state = SHA_START.slice();
  const w = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    for (let t = 0; t < 16; t++) w[t] = words.getInt32(block + 4 * t);
    for (let t = 16; t < 64; t++) {
      const early = right(w[t - 15], 7) ^ right(w[t - 15], 18) ^ (w[t - 15] >>> 3);
      const late = right(w[t - 2], 17) ^ right(w[t - 2], 19) ^ (w[t - 2] >>> 10);
      w[t] = w[t - 16] + early + w[t - 7] + late;
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let t = 0; t < 64; t++) {
      const first = h + (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + ((e & f) ^ (~e & g)) + SHA_ROUNDS[t] + w[t];
      const second = (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    for (const [index, word] of [a, b, c, d, e, f, g, h].entries()) state[index] += word;
  }
  for (let index = 0; index < 8; index++) words.setInt32(4 * index, state[index]);
  return padded.slice(0, 32);
}

const RATE_BYTES = 136;

/** @param {bigint} lane @param {number} bits */
const left = (lane, bits) => BigInt.asUintN(64, (lane << BigInt(bits)) | (lane >> BigInt(64 - bits)));

/**
 * Keccak-f[1600]. A shuffle of 52 cards calls this only twice, so BigInt lanes are fast enough.
 * @param {DataView} state
 */
function permute(state) {
  const lanes = Array.from({ length: 25 }, (_, index) => state.getBigUint64(8 * index, true));
  for (let round = 0, register = 1; round < 24; round++) {
    const columns = [0, 1, 2, 3, 4].map((x) => lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20]);
    for (let at = 0; at < 25; at++) lanes[at] ^= columns[(at + 4) % 5] ^ left(columns[(at + 1) % 5], 1);
    for (let t = 0, x = 1, y = 0, carried = lanes[1]; t < 24; t++) {
      [x, y] = [y, (2 * x + 3 * y) % 5];
      [carried, lanes[x + 5 * y]] = [lanes[x + 5 * y], left(carried, (((t + 1) * (t + 2)) / 2) % 64)];
    }
    for (let y = 0; y < 25; y += 5) {
      const row = lanes.slice(y, y + 5);
      for (let x = 0; x < 5; x++) lanes[y + x] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    for (let bit = 0; bit < 7; bit++) {
      if (register & 1) lanes[0] ^= 1n << BigInt(2 ** bit - 1);
      register = ((register << 1) ^ (register & 0x80 ? 0x71 : 0)) & 0xff;
    }
  }
  for (const [index, lane] of lanes.entries()) state.setBigUint64(8 * index, lane, true);
}

/** Return a function that reads the next `count` bytes of the output. @param {Uint8Array} message */
export function shake256(message) {
  const bytes = new Uint8Array(200);
  const state = new DataView(bytes.buffer);
  for (const [index, byte] of message.entries()) {
    bytes[index % RATE_BYTES] ^= byte;
    if (index % RATE_BYTES === RATE_BYTES - 1) permute(state);
  }
  bytes[message.length % RATE_BYTES] ^= 0x1f;
  bytes[RATE_BYTES - 1] ^= 0x80;
  let given = 0;
  const next = () => {
    if (given % RATE_BYTES === 0) permute(state);
    return bytes[given++ % RATE_BYTES];
  };
  return (/** @type {number} */ count) => Uint8Array.from({ length: count }, next);
}
