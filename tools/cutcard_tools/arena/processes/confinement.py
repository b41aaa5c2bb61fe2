"""Puts a forked process into a sandbox that bubblewrap has built. Only Linux has these calls.

To run the bot by bubblewrap's own command would start Python anew, which costs more than a short match. So bubblewrap
runs `cat`, which holds the namespaces open, and a process that has Python loaded joins them.
"""

import ctypes
import errno
import json
import os
import resource
import select
import socket
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard_tools.arena.processes.sandbox import MOST_OPEN_FILES, MOST_PROCESSES, Sandbox

NOBODY = 65_534
MEMORY_CHECK_S = 0.1

_NEW_USER = 0x1000_0000
_NAMESPACES = {"mount": 0x2_0000, "uts": 0x400_0000, "ipc": 0x800_0000, "pid": 0x2000_0000, "net": 0x4000_0000}
_CAPABILITIES_VERSION, _PIDFD_OPEN = 0x2008_0522, 434
_EVERY_CHILD = 0x4000_0000
_ALLOW, _FAIL_WITH, _MASKED_EQUALS = 0x7FFF_0000, 0x5_0000, 7
_SET_SIGNAL, _SET_DEATH_SIGNAL = 10, 1

_FORBIDDEN = (
    *("add_key", "keyctl", "request_key"),  # A keyring outlasts the sandbox.
    *("memfd_create", "memfd_secret", "msgget", "semget", "shmget"),  # Their memory is no process's.
    *("timer_create", "mq_notify"),  # They can send any signal, and so end a pause.
    *("io_uring_setup", "bpf", "perf_event_open"),
)
_IGNORED = "setsid", "setpgid", "sched_setaffinity"
"""These do nothing, so that all of a bot's processes stay on its cores, and are paused with it."""

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Making one moves this process into the sandbox's namespaces, though only its children can be seen from there."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._is_root, self._filter = sandbox, os.geteuid() == 0, system_call_filter()
        info, info_end = os.pipe()
        unshared = [f"--unshare-{name}" for name in _NAMESPACES if name != "mount"]
        unshared += ["--cap-drop", "ALL"] if self._is_root else ["--unshare-user"]
        self._holder = holder = subprocess.Popen(
            ["bwrap", *unshared, "--as-pid-1", "--info-fd", str(info_end), *sandbox.mounts, "--chdir", "/", "cat"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[info_end],
        )
        os.close(info_end)
        assert holder.stdin and holder.stdout
        with suppress(BrokenPipeError):
            holder.stdin.write(b"\0")
        with open(info, "rb") as described, holder.stdout:
            if (echo := holder.stdout.read(1)) != b"\0":
                raise CutcardError((echo + holder.stdout.read()).decode(errors="replace").strip())
            first = _pidfd(json.load(described)["child-pid"])
        _check(_libc.setns(first, sum(_NAMESPACES.values()) + (0 if self._is_root else _NEW_USER)))
        os.close(first)

    def confine(self) -> None:
        """Called in the child, which has no way back."""
        assert self._holder.stdin
        self._holder.stdin.close()
        if self._is_root:  # No limit on processes holds for root.
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        # In a user namespace of its own, its processes are counted apart from all others, and it cannot trace `cat`.
        # As no user is mapped into it, it cannot make another, in which it would have privileges again.
        _check(_libc.unshare(_NEW_USER))
        _check(_libc.capset((ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()))
        for limit, most in {
            resource.RLIMIT_NPROC: MOST_PROCESSES,
            resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
            resource.RLIMIT_DATA: self._sandbox.memory_mb * 2**20,
            resource.RLIMIT_CORE: 0,
        }.items():
            resource.setrlimit(limit, (most, most))
        if failure := _seccomp().seccomp_load(self._filter):
            raise OSError(-failure, os.strerror(-failure))

    def watch(self, pid: int, control: socket.socket) -> bool:
        """Wait until the child ends or `control` is closed. Returns False if it takes too much memory first."""
        awaited = control.fileno(), _pidfd(pid)
        while not select.select(awaited, [], [], MEMORY_CHECK_S)[0]:
            if self._has_too_much_memory():
                return False
        return True

    def _has_too_much_memory(self) -> bool:
        """The system limits each process, and this is about all of them together.

        The quick count has a page that they share once for each, so the slow one has the last word.
        """
        most_kb, quick = self._sandbox.memory_mb * 1024, dict[str, int]()
        for pid in filter(str.isdigit, os.listdir("/proc")):
            quick[pid] = _kilobytes(pid, "status", (b"RssAnon", b"RssShmem")) or 0
        if sum(quick.values()) <= most_kb:
            return False
        slow = {pid: _kilobytes(pid, "smaps_rollup", (b"Pss_Anon", b"Pss_Shmem")) for pid in quick}
        return sum(quick[pid] if size is None else size for pid, size in slow.items()) > most_kb

    def end(self) -> None:
        """Call it once the child is reaped. When it returns, nothing is left of the sandbox."""
        assert self._holder.stdin
        self._holder.stdin.close()
        with suppress(ChildProcessError):
            while True:  # A bot can give its own parent further children, and the sandbox lasts until they are reaped.
                os.waitpid(-1, _EVERY_CHILD)


def _kilobytes(pid: str, file: str, names: tuple[bytes, ...]) -> int | None:
    """None if the process does not let itself be read."""
    try:
        lines = Path("/proc", pid, file).read_bytes().split(b"\n")
    except OSError as error:
        return None if isinstance(error, PermissionError) else 0
    return sum(int(line.split()[1]) for line in lines if line.startswith(names))


class _Comparison(ctypes.Structure):
    _fields_ = ("argument", ctypes.c_uint), ("test", ctypes.c_int), ("a", ctypes.c_uint64), ("b", ctypes.c_uint64)


@cache
def system_call_filter() -> ctypes.c_void_p:
    library = _seccomp()
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_ALLOW))

    def answer(name: str, error: int, *tests: _Comparison) -> None:
        if (number := library.seccomp_syscall_resolve_name(name.encode())) != -1:  # An older library lacks some.
            array = (_Comparison * len(tests))(*tests)
            if failure := library.seccomp_rule_add_array(rules, _FAIL_WITH | error, number, len(tests), array):
                raise OSError(-failure, os.strerror(-failure))

    for name in _FORBIDDEN:
        answer(name, errno.ENOSYS)
    for name in _IGNORED:
        answer(name, 0)
    for name, argument, value in (
        ("socket", 0, socket.AF_VSOCK),  # No namespace holds these in.
        ("fcntl", 1, _SET_SIGNAL),
        ("prctl", 0, _SET_DEATH_SIGNAL),
    ):
        answer(name, errno.EPERM, _Comparison(argument, _MASKED_EQUALS, 0xFFFF_FFFF, value))
    return rules


@cache
def _seccomp() -> ctypes.CDLL:
    return ctypes.CDLL("libseccomp.so.2")


def _pidfd(pid: int) -> int:
    """Not every build of Python has `os.pidfd_open`."""
    return _check(_libc.syscall(_PIDFD_OPEN, pid, 0))


def _check(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
