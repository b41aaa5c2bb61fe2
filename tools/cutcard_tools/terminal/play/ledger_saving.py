"""`ledger FILE.csv`: writes the ledger to a new file, and its payments to another beside it."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.ledger_files import ledger_files
from cutcard.text import sanitize
from cutcard.view import View
from cutcard_client import Ledger
from cutcard_tools.output.files import new_file
from cutcard_tools.terminal.play.arguments import InputError


def save_ledger(table: str, view: View, ledger: Ledger, file: Path) -> list[str]:
    """Returns the lines that say where they are. If either name is taken, nothing is written."""
    texts = ledger_files(table, ledger.players, ledger.payments, view.state.tournament if view.state else None)
    paths = {"ledger": file, "payments": file.with_stem(f"{file.stem}-payments")}
    new = [path for path in paths.values() if not os.path.lexists(path)]
    try:
        with ExitStack() as stack:
            files = {name: stack.enter_context(new_file(paths[name])) for name in texts}
            for name, text in texts.items():
                files[name].write(text.encode())
    except (CutcardError, OSError) as error:
        for path in new:
            with suppress(OSError, ValueError):
                if not path.stat().st_size:
                    path.unlink()
        raise InputError(f"The ledger was not saved: {error}.") from None
    words = {"ledger": "The ledger is", "payments": "The payments are"}
    return [f"{words[name]} in {sanitize(paths[name].absolute())}." for name in texts]
