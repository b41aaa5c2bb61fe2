// A QR code (ISO/IEC 18004) for a link: byte mode, error correction level M.

const MOST_CHARS = 200;
// Both tables are indexed by QR version, from 1 up to the version that holds `MOST_CHARS` characters of any script.
const BLOCKS = [1, 1, 1, 2, 2, 4, 4, 4, 5, 5, 5, 8, 9, 9, 10, 10, 11, 13, 14];
const CHECK_BYTES = [10, 16, 26, 18, 24, 16, 18, 22, 22, 26, 30, 22, 22, 24, 24, 28, 28, 26, 26];

/** @type {((row: number, column: number) => number)[]} A module is inverted where its mask gives 0. */
const MASKS = [
  (r, c) => (r + c) % 2,
  (r) => r % 2,
  (_, c) => c % 3,
  (r, c) => (r + c) % 3,
  (r, c) => (Math.floor(r / 2) + Math.floor(c / 3)) % 2,
  (r, c) => ((r * c) % 2) + ((r * c) % 3),
  (r, c) => (((r * c) % 2) + ((r * c) % 3)) % 2,
  (r, c) => (((r + c) % 2) + ((r * c) % 3)) % 2,
];

/** @typedef {(boolean | null)[][]} Frame A module is null where data will go. */

/** Rows of modules, true for dark. Draw them with a light margin four modules wide. @param {string} text */
export function qrMatrix(text) {
  if (text.length > MOST_CHARS) throw new RangeError(`a QR code here holds at most ${MOST_CHARS} characters`);
  const bytes = [...new TextEncoder().encode(text)];
  for (let version = 1; ; version++) {
    const [blocks, checkBytes] = [BLOCKS[version - 1], CHECK_BYTES[version - 1]];
    const path = dataPath(frame(version, 0));
    const capacity = Math.floor(path.length / 8) - blocks * checkBytes;
    const message = `0100${binary(bytes.length, version < 10 ? 8 : 16)}${bitsOf(bytes)}0000`;
    if (message.length > 8 * capacity) continue;
    const padded = message.padEnd(8 * capacity, "1110110000010001");
    const data = (padded.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
    const bits = bitsOf(protect(data, blocks, checkBytes));
    const codes = MASKS.map((inverts, mask) => {
      const modules = frame(version, mask);
      for (const [index, [r, c]] of path.entries()) modules[r][c] = (bits[index] === "1") !== !inverts(r, c);
      return modules.map((row) => row.map(Boolean));
    });
    const penalties = codes.map(penalty);
    return codes[penalties.indexOf(Math.min(...penalties))];
  }
}

/** @param {number} number @param {number} digits */
const binary = (number, digits) => number.toString(2).padStart(digits, "0");
/** @param {number[]} bytes */
const bitsOf = (bytes) => bytes.map((byte) => binary(byte, 8)).join("");

/**
 * Draw everything except the data: the finder, alignment and timing patterns, the version and the mask.
 * @param {number} version @param {number} mask
 */
function frame(version, mask) {
  const size = 17 + 4 * version;
  /** @type {Frame} */
  const modules = Array.from({ length: size }, () => Array(size).fill(null));
  /**
   * Draw square rings around a centre, dark where `rings` has a 1.
   * @param {number} row @param {number} column @param {string} rings
   */
  const target = (row, column, rings) => {
    const reach = rings.length - 1;
    for (let r = Math.max(0, row - reach); r <= Math.min(size - 1, row + reach); r++) {
      for (let c = Math.max(0, column - reach); c <= Math.min(size - 1, column + reach); c++) {
        modules[r][c] = rings[Math.max(Math.abs(r - row), Math.abs(c - column))] === "1";
      }
    }
  };
  target(3, 3, "11010");
  target(3, size - 4, "11010");
  target(size - 4, 3, "11010");
  const gaps = Math.floor(version / 7) + 1;
  const step = 2 * Math.ceil((size - 13) / (2 * gaps));
  const centres = [6, ...Array.from({ length: gaps }, (_, index) => size - 7 - index * step)];
  for (const r of version > 1 ? centres : []) for (const c of centres) if (modules[r][c] === null) target(r, c, "101");
  for (let at = 8; at < size - 8; at++) modules[6][at] = modules[at][6] = at % 2 === 0;

  const format = withCheckBits(mask, 0x537, 10) ^ 0x5412;
  for (let bit = 0; bit < 15; bit++) {
    const dark = ((format >> bit) & 1) === 1;
    modules[bit < 6 ? bit : bit < 8 ? bit + 1 : size - 15 + bit][8] = dark;
    modules[8][bit < 8 ? size - 1 - bit : bit === 8 ? 7 : 14 - bit] = dark;
  }
  modules[size - 8][8] = true;
  for (let bit = 0; version >= 7 && bit < 18; bit++) {
    const [near, far] = [Math.floor(bit / 3), size - 11 + (bit % 3)];
    modules[near][far] = modules[far][near] = ((withCheckBits(version, 0x1f25, 12) >> bit) & 1) === 1;
  }
  return modules;
}

/** A BCH code word. @param {number} value @param {number} generator @param {number} degree */
function withCheckBits(value, generator, degree) {
  let rest = value;
  for (let bit = 0; bit < degree; bit++) rest = (rest << 1) ^ (rest >> (degree - 1) ? generator : 0);
  return (value << degree) | rest;
}

/**
 * List the free modules in the order that data fills them: two columns at a time from the right, alternately up and
 * down.
 * @param {Frame} modules
 */
function dataPath(modules) {
  const size = modules.length;
  const path = [];
  for (let right = size - 1, up = true; right > 0; right -= right === 8 ? 3 : 2, up = !up) {
    for (let step = 0; step < size; step++) {
      const row = up ? size - 1 - step : step;
      for (const column of [right, right - 1]) if (modules[row][column] === null) path.push([row, column]);
    }
  }
  return path;
}

/** A product in GF(256). @param {number} a @param {number} b */
function times(a, b) {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--) product = (product << 1) ^ (product & 0x80 ? 0x11d : 0) ^ ((b >> bit) & 1 ? a : 0);
  return product;
}

/**
 * The data in blocks, each with its Reed-Solomon check bytes, interleaved.
 * @param {number[]} data @param {number} count @param {number} checkBytes
 */
function protect(data, count, checkBytes) {
  let generator = [1];
  for (let root = 1; generator.length <= checkBytes; root = times(root, 2)) {
    generator = [...generator, 0].map((term, index) => term ^ times(generator[index - 1] ?? 0, root));
  }
  const left = [...data];
  const blocks = Array.from({ length: count }, (_, index) => left.splice(0, Math.floor(left.length / (count - index))));
  const checks = blocks.map((block) =>
    block.reduce(
      (rest, byte) => [...rest.slice(1), 0].map((term, index) => term ^ times(generator[index + 1], byte ^ rest[0])),
      /** @type {number[]} */ (Array(checkBytes).fill(0)),
    ),
  );
  /** @param {number[][]} rows */
  const byColumn = (rows) => rows[count - 1].flatMap((_, column) => rows.flatMap((row) => row[column] ?? []));
  return [...byColumn(blocks), ...byColumn(checks)];
}

/**
 * Score how hard a code is to read. Long runs, false finder patterns, 2×2 blocks and an uneven share of dark all add
 * points.
 * @param {boolean[][]} rows
 */
function penalty(rows) {
  const columns = rows.map((_, column) => rows.map((row) => row[column]));
  let points = 0;
  for (const line of [...rows, ...columns].map((modules) => modules.map(Number).join(""))) {
    for (const run of line.match(/0{5,}|1{5,}/g) ?? []) points += run.length - 2;
    points += 40 * (`0000${line}0000`.match(/(?=00001011101|10111010000)/g)?.length ?? 0);
  }
  for (let r = 1; r < rows.length; r++) {
    for (let c = 1; c < rows.length; c++) {
      if ([rows[r - 1][c - 1], rows[r - 1][c], rows[r][c - 1]].every((dark) => dark === rows[r][c])) points += 3;
    }
  }
  const darkShare = rows.flat().filter(Boolean).length / rows.length ** 2;
  return points + 10 * Math.floor(Math.abs(20 * darkShare - 10));
}
