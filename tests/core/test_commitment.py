"""The arithmetic of the checkable shuffle: the page's test vectors, and what one honest cut is worth."""

import ast
import itertools
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from cutcard.fairness import commitment
from cutcard_server.engine.facts import Commitment
from cutcard_server.engine.rules import shuffles
from tests.core.test_shuffling import SEED, chi_square, looks_uniform
from tests.support import outside_checker as outside
from tests.support.rounds import Game

PAGE = (Path(__file__).parents[2] / "docs" / "shuffle-proof.md").read_text(encoding="utf-8")
VECTORS = json.loads(re.search(r"Test vectors.*?```json(.*?)```", PAGE, re.DOTALL)[1])
POSITIONS, ROOT, CUTS = VECTORS["positions"], VECTORS["root"], VECTORS["cuts"]
HASHES, INDEXES = [each["hash"] for each in POSITIONS], [each["index"] for each in POSITIONS]


def test_the_outside_checker_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(outside.__file__).read_text(encoding="utf-8"))))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported == {"hashlib", "struct", "collections", "dataclasses"}


def test_the_outside_checker_gives_the_test_vectors():
    assert [outside.position_hash(each["index"], each["salt"]) for each in POSITIONS] == HASHES
    assert outside.root_of(HASHES) == ROOT
    assert outside.order_of(ROOT, CUTS, 4) == VECTORS["order"]
    assert outside.order_of(ROOT, CUTS, 12) == VECTORS["order_of_12"]
    assert outside.order_of(ROOT, CUTS, 52) == VECTORS["order_of_52"]
    assert outside.order_of(ROOT, [], 4) == VECTORS["order_uncut"]
    assert outside.fingerprint(ROOT, CUTS) == VECTORS["fingerprint"]
    assert [outside.pledge_of(each["cut"]) for each in CUTS] == VECTORS["pledges"]
    before, order, indexes = VECTORS["before"], VECTORS["order"], dict(enumerate(INDEXES))
    assert outside.new_deck(before, order, indexes) == VECTORS["after"]
    assert outside.new_deck(before[:3], order, indexes) == VECTORS["after_without_Jc"]


def test_the_project_gives_the_test_vectors():
    root, cuts = bytes.fromhex(ROOT), [(each["seat"], bytes.fromhex(each["cut"])) for each in CUTS]
    hashes = [commitment.position_hash(each["index"], bytes.fromhex(each["salt"])) for each in POSITIONS]
    assert [each.hex() for each in hashes] == HASHES
    assert commitment.root_of(hashes) == root
    assert commitment.cut_order(root, cuts, 4) == VECTORS["order"]
    assert commitment.cut_order(root, cuts, 12) == VECTORS["order_of_12"]
    assert commitment.cut_order(root, cuts, 52) == VECTORS["order_of_52"]
    assert commitment.cut_order(root, [], 4) == VECTORS["order_uncut"]
    assert commitment.fingerprint(root, cuts) == VECTORS["fingerprint"]
    assert [commitment.pledge_of(cut).hex() for _, cut in cuts] == VECTORS["pledges"]

    game = Game(SEED, pack=VECTORS["before"])
    game.table.commitment, game.table.cuts = Commitment(b"", root, INDEXES), dict(cuts)
    for deck, name in (([0, 1, 2, 3], "after"), ([0, 1, 2], "after_without_Jc")):
        after = shuffles.shuffled(game.table, deck, 0, "asked", game.context).deck
        assert [game.table.codes[card] for card in after] == VECTORS[name]


@pytest.mark.parametrize(("random_bytes", "uniform"), [(16, True), (1, False)])
@pytest.mark.parametrize("held", [52, 13])
def test_one_honest_cut_alone_puts_every_card_in_every_place_equally_often(held, random_bytes, uniform, monkeypatch):
    """Only one seat's cut varies. In the control case, that cut has too little randomness."""
    game, rng, counts = Game(SEED), random.Random(SEED), Counter()
    monkeypatch.setattr(shuffles, "commit", lambda *_: None)  # The next root plays no part, and takes most of the time.
    for _ in range(40 * held):
        game.table.cuts = {0: bytes(16), 1: rng.randbytes(random_bytes).ljust(16)}
        counts.update(enumerate(shuffles.shuffled(game.table, list(range(held)), 0, "asked", game.context).deck))
    statistic = chi_square(counts, list(itertools.product(range(held), repeat=2))) * (held - 1) / held
    assert looks_uniform(statistic, (held - 1) ** 2) == uniform, f"seed {SEED}: chi-square {statistic:.0f}"
