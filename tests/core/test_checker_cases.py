"""The Python checker and the page's agree on each case, both in full and as a round log reduces it."""

import asyncio

import msgspec
import pytest

from cutcard import codecs
from cutcard_client.fairness.round_part import RoundPart
from tests.support.checker_cases import CASES
from tests.support.node import javascript
from tests.support.scripted_round import python_verdict

CHECK = """
const { clientEvidenceOf } = await load("./checker_cases.js");
return rounds.map(({ start, happened, proof, memory }) => {
  const kept = partFrom(start.place, start.seq, start.view);
  for (const event of happened) add(kept, event);
  const check = (each) => checkRound(each.start, each.happened, proof, clientEvidenceOf(memory));
  return [{ start, happened }, kept].map(check);
});
"""
ONLY_IN_RECORDS = "no proof from a dealer that counts chat"


@pytest.fixture(scope="module")
def page_verdicts():
    async def check():
        async with javascript() as js:
            return await js(CHECK, rounds=[build().round for build in CASES.values()])

    return dict(zip(CASES, asyncio.run(check()), strict=True))


def kept(round):
    part = RoundPart(codecs.entry(round["start"]))
    for event in round["happened"]:
        part.add(codecs.entry(event))
    return part


@pytest.mark.parametrize("name", CASES)
def test_the_python_checker(name):
    case = CASES[name]()
    if not case.readable:
        with pytest.raises(msgspec.ValidationError):
            python_verdict(case.round)
        return
    for verdict in (python_verdict(case.round), python_verdict(case.round, kept(case.round))):
        assert case.expects(verdict), verdict


def test_the_page_wants_a_proof_that_only_an_exported_record_may_lack(page_verdicts):
    assert [verdict["status"] for verdict in page_verdicts[ONLY_IN_RECORDS]] == ["failed", "failed"]


@pytest.mark.parametrize("name", [name for name in CASES if name != ONLY_IN_RECORDS])
def test_the_pages_checker(name, page_verdicts):
    case = CASES[name]()
    for verdict in page_verdicts[name]:
        assert case.expects(verdict), verdict
    assert not case.readable or page_verdicts[name][0] == python_verdict(case.round)
