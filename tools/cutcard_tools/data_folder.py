"""Where a dealer keeps its store and its admin key."""

from pathlib import Path

import platformdirs


def data_folder(given: Path | None) -> Path:
    return given or platformdirs.user_data_path("cutcard")
