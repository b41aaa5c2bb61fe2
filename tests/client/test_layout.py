"""The client's `protocol` package can be read without the rest of the client."""

import ast
from pathlib import Path

from cutcard_client import protocol


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_the_protocol_package_imports_no_optional_part():
    imported = {name for file in Path(protocol.__file__).parent.glob("*.py") for name in imported_modules(file)}
    optional = {name for name in imported if name.startswith(("cutcard_client", "cutcard.fairness"))}
    assert {name for name in optional if not name.startswith("cutcard_client.protocol")} == {"cutcard_client.errors"}
