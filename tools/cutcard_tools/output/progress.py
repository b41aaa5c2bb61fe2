"""Progress bars on standard error, when that is a terminal. Lines that are written there meanwhile go above them."""

import sys
from contextlib import AbstractContextManager, nullcontext

from rich.console import Console
from rich.progress import Progress, ProgressColumn


def progress_bars(*columns: ProgressColumn | str) -> AbstractContextManager[Progress]:
    bars = Progress(*columns, console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=False)
    return bars if sys.stderr.isatty() else nullcontext(bars)
