"""A process that has a game and the code for matches loaded, and forks a child for each request. Linux only.

It is told no seed and no card, and has none of the user's environment, so a bot that it forks inherits no secret.
Between it and each child stands a supervisor, which is the child's parent and stays out of its sight.
"""

import atexit
import gc
import os
import pickle
import select
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module

from cutcard.errors import CutcardError
from cutcard_server.games import find_game
from cutcard_tools.arena.processes.confinement import Confinement, system_call_filter
from cutcard_tools.arena.processes.launcher import INHERITED_FD, Request
from cutcard_tools.child_main import Parent, call_main
from cutcard_tools.child_process import how_it_ended


def serve(game: str, module: str) -> None:
    import_module(module)
    for prepare in (partial(find_game, game), partial(import_module, "uvloop"), system_call_filter):
        with suppress(CutcardError, ImportError, OSError):  # A child that needs it says why it cannot be had.
            prepare()
    gc.freeze()  # A collection in a child would otherwise copy every page.
    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    requests = socket.socket(fileno=0)
    while descriptors := socket.recv_fds(requests, 1, INHERITED_FD + 2, socket.MSG_CMSG_CLOEXEC)[1]:
        if not os.fork():
            requests.detach()
            return _start(socket.socket(fileno=descriptors[0]), descriptors[1:])
        for descriptor in descriptors:
            os.close(descriptor)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _reap(0)
    os._exit(0)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _start(control: socket.socket, descriptors: list[int]) -> None:
    """Only the child returns. `control` is told its process id on a line, and later how it ended."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.close(0)
    os.open(os.devnull, os.O_RDONLY)
    try:
        with control.makefile("rb") as file:
            request: Request = pickle.load(file)
        os.sched_setaffinity(0, request.cores)
        confinement = Confinement(request.sandbox) if request.sandbox else None
        pid = os.fork()
    except (CutcardError, OSError, EOFError) as error:
        _say(control, f"0\ncould not be started: {error}")
        os._exit(0)
    if not pid:
        control.close()
        return _be_the_child(request, confinement, descriptors)
    for descriptor in descriptors:
        os.close(descriptor)
    _say(control, f"{pid}\n")
    in_bounds = True
    if confinement:
        in_bounds = confinement.watch(pid, control)
    else:
        _wait(pid, control)
    for kill in (os.kill, os.killpg):  # It may not yet have a group.
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    ending = how_it_ended(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    if confinement:
        confinement.end()
    _say(control, ending if in_bounds else "was ended for using too much memory")
    os._exit(0)


def _say(control: socket.socket, text: str) -> None:
    with suppress(OSError):
        control.sendall(text.encode(errors="replace"))


def _wait(pid: int, control: socket.socket) -> None:
    """Until the child ends or is no longer wanted."""
    woken, waking = os.pipe2(os.O_NONBLOCK)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(waking, warn_on_full_buffer=False)
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if control.fileno() in select.select([control.fileno(), woken], [], [])[0]:
            return
        os.read(woken, 4096)


def _be_the_child(request: Request, confinement: Confinement | None, descriptors: list[int]) -> None:
    os.setsid()
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number, inheritable=number != INHERITED_FD)
        os.close(descriptor)
    if confinement:
        confinement.confine()
    os.environ.clear()
    os.environ.update(request.environment)
    status = 1
    if confinement:  # It has no file to flush, so after its own exit functions the interpreter need not be taken down.
        atexit.register(lambda: os._exit(status))
    call_main(Parent())
    status = 0


if __name__ == "__main__":
    serve(*sys.argv[1:])
