import subprocess
import sys

GROWING = """
import gc
from cutcard_tools import process

examined = []

def note(phase, info):
    if phase == "start":
        examined.append(sum(len(gc.get_objects(each)) for each in range(info["generation"] + 1)))

gc.freeze()
process.shorten_gc_pauses()
gc.callbacks.append(note)
kept = [[] for _ in range(600_000)]
print(max(examined))
"""


def test_no_garbage_collection_is_large_while_a_process_grows_to_10_000_connections_worth_of_objects():
    assert int(subprocess.check_output([sys.executable, "-c", GROWING])) < 25_000


REPLACING = """
import asyncio, gc
from cutcard_tools import process

process.YOUNG_S, process.FULL_COLLECTION_BLOCKS, examined = 0, 50_000, []

async def main():
    collecting, states = asyncio.create_task(process.collect_garbage_in_small_steps()), [[] for _ in range(100_000)]
    gc.freeze()
    gc.callbacks.append(lambda phase, info: examined.append(len(gc.get_objects(0)) + len(gc.get_objects(1))))
    for at in range(len(states)):
        states[at] = []
        if at % 1000 == 0:
            await asyncio.sleep(0)
    gc.collect(1)
    gc.callbacks.clear()
    for _ in range(20):  # Past the first check for a full collection.
        await asyncio.sleep(0)
    cycles = [[] for _ in range(100_000)]
    for each in cycles:
        each.append(each)
    await asyncio.sleep(0)
    del cycles
    for _ in range(200):
        await asyncio.sleep(0)
    print(max(examined), gc.collect())

asyncio.run(main())
"""


def test_no_collection_is_large_while_objects_are_only_replaced_and_old_garbage_still_goes():
    largest, left = map(int, subprocess.check_output([sys.executable, "-c", REPLACING]).split())
    assert largest < 5_000 and left < 5_000
