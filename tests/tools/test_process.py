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
