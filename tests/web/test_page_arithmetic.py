"""The page's own hashes and shuffle arithmetic, and the QR codes that it shows, against others' implementations."""

import json
import random
import re

import pytest

from cutcard.fairness.commitment import cut_order
from tests.support.node import ROOT, javascript


async def test_the_hashes_are_nodes_at_every_length_round_a_block():
    code = """
        const { createHash } = await load("node:crypto");
        const nodes = (name, bytes, outputLength) => createHash(name, { outputLength }).update(bytes).digest("hex");
        return lengths.filter((length) => {
          const bytes = Uint8Array.from(data.slice(0, length)), read = shake256(bytes);
          return toHex(sha256(bytes)) !== nodes("sha256", bytes, 32)
            || toHex(read(7)) + toHex(read(140)) !== nodes("shake256", bytes, 147);
        });"""
    lengths = [*range(140), 271, 272, 273, 9000]
    async with javascript() as js:
        assert await js(code, lengths=lengths, data=list(random.Random(1).randbytes(9000))) == []


async def test_the_shuffle_follows_the_protocols_vectors_and_throws_biased_words_away():
    page = (ROOT / "docs" / "shuffle-proof.md").read_text(encoding="utf-8")
    vectors = json.loads(re.search(r'```json\n(\{"positions".*?)```', page, re.S)[1])
    code = """
        const { positions, root, cuts } = vectors, hashes = positions.map((p) => positionHash(p.index, p.salt));
        return { root: rootOf(hashes), fingerprint: fingerprint(root, cuts), order: cutOrder(root, cuts, 4),
          order_of_12: cutOrder(root, cuts, 12), order_uncut: cutOrder(root, [], 4),
          pledges: cuts.map(({ cut }) => pledgeOf(cut)) };"""
    async with javascript() as js:
        found = await js(code, vectors=vectors)
        assert found == {name: vectors[name] for name in found} and len(found) == 6
        root = vectors["root"]
        assert await js("return cutOrder(root, [], 1080)", root=root) == cut_order(bytes.fromhex(root), [], 1080)
        words = [[255] * 4, [0, 0, 0, 2], [0, 0, 0, 1]]
        assert await js("return permutation(3, () => Uint8Array.from(words.shift()))", words=words) == [0, 1, 2]


async def test_another_reader_decodes_qr_codes_of_every_size(venue):
    if not (ROOT / "node_modules/jsqr").exists():
        pytest.skip("jsqr is not installed: run npm install")
    rng = random.Random(2)
    texts = ["http://192.0.2.7:8765/t/K7QM2222#" + "5f1c" * 8]
    texts += [rng.randbytes(100).hex()[:length] for length in (1, 14, 15, 42, 62, 84, 106, 122, 152, 180, 181, 200)]
    wire = await venue.wire()
    codes = [(await wire.ok("qr", link=text))["modules"] for text in texts]
    code = """
        const { default: jsQR } = await load("jsqr");
        return codes.map((rows) => {
          const side = 2 * (rows.length + 8), pixels = new Uint8ClampedArray(4 * side * side);
          for (let at = 0; at < side * side; at++) {
            if (rows[(at / side >> 1) - 4]?.[(at % side >> 1) - 4] !== "1") pixels.fill(255, 4 * at, 4 * at + 4);
          }
          const { data, version } = jsQR(pixels, side, side) ?? {};
          return [data, version];
        });"""
    async with javascript() as js:
        decoded, versions = zip(*await js(code, codes=codes), strict=True)
        assert list(decoded) == texts and set(versions) == set(range(1, 11))
    for link in ("x" * 201, "", "♠"):
        assert (await wire.ask("qr", link=link))["code"] == "bad_message"
