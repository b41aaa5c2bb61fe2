"""Encodes and decodes messages, in msgpack and in JSON."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from itertools import chain, islice
from types import ModuleType
from typing import Any, get_args

import msgspec
from msgspec import inspect

from cutcard.commands import LARGEST, AnyCommand, Command, Configure, Create
from cutcard.errors import BadMessage, quoted
from cutcard.events import AnyEvent, Event, Unknown
from cutcard.numeric import plain_number
from cutcard.records import AnyEntry, End, Proof, Start
from cutcard.replies import Error, Hello, Ok

Message = Hello | Ok | Error | Event
Entry = Start | Proof | End | Event


def _by_type(union: object) -> dict[str, Any]:
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


COMMANDS: dict[str, type[Command]] = _by_type(AnyCommand)
MESSAGES: dict[str, type[Message]] = _by_type(Hello | Ok | Error | AnyEvent)
ENTRIES: dict[str, type[Entry]] = _by_type(AnyEntry)

_LONGEST_INTEGER_LIST = 64
"""No command takes more integers in one list, so the rest of a longer list is not converted."""
_ITEMS_PER_LEVEL = 256
"""How far a refused frame is searched for deep nesting. The search only chooses the message, so it may stop early."""

# Everything that decoding can raise. Bad UTF-8, a list used as a key and an out-of-range timestamp do not raise
# DecodeError.
UNREADABLE = (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError)


def _takes_integers(kind: inspect.Type) -> bool:
    """Whether a field, or each item of its list, may be an integer but not a float."""
    if isinstance(kind, inspect.ListType):
        return _takes_integers(kind.item_type)
    if isinstance(kind, inspect.UnionType):
        takes_floats = any(isinstance(each, inspect.FloatType) for each in kind.types)
        return not takes_floats and any(map(_takes_integers, kind.types))
    return isinstance(kind, inspect.IntType)


@cache
def _integer_fields(command: type[Command]) -> tuple[str, ...]:
    struct = inspect.type_info(command)
    assert isinstance(struct, inspect.StructType)
    return tuple(field.encode_name for field in struct.fields if _takes_integers(field.type))


class Unreadable(BadMessage):
    """A frame that is not a valid command. `id` is its id, if that much could be read."""

    def __init__(self, message: str, retry_after_ms: int | None = None, *, id: int | None = None) -> None:
        super().__init__(message, retry_after_ms)
        self.id = id


def _plain_value(value: object) -> str | int | float:
    plain = str(value) if isinstance(value, str) else plain_number(value)
    if plain is None:
        raise TypeError(f"it holds a value of type {type(value).__name__}")
    return plain


class Codec:
    """One encoding of the protocol."""

    def __init__(self, name: str, module: ModuleType, *, text: bool) -> None:
        self.name = name
        self.subprotocol = f"cutcard.v1.{name}"
        self.text = text
        self.encode: Callable[[object], bytes] = module.Encoder().encode
        self.encode_command: Callable[[Command], bytes] = module.Encoder(
            enc_hook=_plain_value, decimal_format="number"
        ).encode
        """Like `encode`, and it also takes numbers of any type."""
        self._command: Callable[[bytes], Command] = module.Decoder(AnyCommand).decode
        self._message: Callable[[bytes], Message] = module.Decoder(Hello | Ok | Error | AnyEvent).decode
        self._skim = module.Decoder(msgspec.Raw).decode
        self._anything = module.Decoder().decode

    def command(self, frame: bytes, nesting: int) -> Command:
        """Read a client's frame, or raise `Unreadable` with the cause."""
        try:
            command = self._command(frame)
        except UNREADABLE as error:
            command = self._read_again(frame, nesting, str(error))
        if (type(command) is Create or type(command) is Configure) and command.options:
            # Only the game knows which options are integers, so every whole float is converted. That is safe, because a
            # float option also accepts an integer.
            command.options.update({name: _as_integer(value) for name, value in command.options.items()})
        return command

    def message(self, frame: bytes) -> Message | None:
        """Read a frame from the dealer.

        If its type is newer than this code, the result is `Unknown` for an event and None for anything else.
        """
        try:
            return self._message(frame)
        except msgspec.ValidationError:
            found = self._anything(frame)
            if not isinstance(found, dict) or str(found.get("type")) in MESSAGES:
                raise
            return _unknown_event(found) if "seq" in found else None

    def _read_again(self, frame: bytes, nesting: int, error: str) -> Command:
        """Retry a frame that failed to decode: accept whole numbers written as floats, or else explain the error.

        No exception is kept in a variable here. Its traceback would form a reference cycle that keeps the frame alive.
        """
        too_deep = f"the frame nests deeper than the limit nesting ({nesting})"
        try:
            # Skimming allocates nothing, so it safely rejects a msgpack header that claims more than the frame holds.
            self._skim(frame)
            found = self._anything(frame)
        except RecursionError:
            raise Unreadable(too_deep) from None
        except UNREADABLE as cause:
            raise Unreadable(f"the frame is not valid {self.name}: {_printable_error(cause)}") from None
        if not isinstance(found, dict):
            raise Unreadable('a frame holds one map with a type, such as {"type": "look"}') from None
        if _convert_whole_floats(found):
            try:
                return self._command(self.encode(found))
            except UNREADABLE as remaining:
                error = str(remaining)
        id = found.get("id")
        cause_text = too_deep if _nests_deeper(found, nesting) else _describe_error(found, error)
        raise Unreadable(cause_text, id=id if type(id) is int and abs(id) <= LARGEST else None) from None


def entry(found: object) -> Entry:
    """Convert one decoded entry of a record to its class. Raises `msgspec.ValidationError`."""
    if not isinstance(found, dict):
        raise msgspec.ValidationError("Expected a map with a `type`")
    kind = ENTRIES.get(str(found.get("type")))
    return msgspec.convert(found, kind) if kind else _unknown_event(found)


def _unknown_event(found: dict[Any, Any]) -> Unknown:
    return msgspec.convert(found | {"type": "unknown", "kind": found.get("type")}, Unknown)


def _as_integer(value: Any) -> Any:
    return int(value) if type(value) is float and value.is_integer() and abs(value) <= LARGEST else value


def _convert_whole_floats(found: dict[Any, Any]) -> bool:
    """Turn 2.0 into 2 in each field that takes an integer. True if there was a float in any of them."""
    name, floats = found.get("type"), False
    for key in _integer_fields(COMMANDS.get(name, Command) if isinstance(name, str) else Command):
        value = found.get(key)
        if type(value) is float:
            found[key], floats = _as_integer(value), True
        elif type(value) is list and float in map(type, head := value[:_LONGEST_INTEGER_LIST]):
            value[:_LONGEST_INTEGER_LIST], floats = map(_as_integer, head), True
    return floats


def _nests_deeper(found: dict[Any, Any], levels: int) -> bool:
    level: list[dict[Any, Any] | list[Any]] = [found]
    for _ in range(levels):
        items = chain.from_iterable(outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [inner for inner in islice(items, _ITEMS_PER_LEVEL) if isinstance(inner, dict | list)]
        if not level:
            return False
    return True


def _describe_error(found: dict[Any, Any], error: str) -> str:
    name = found.get("type")
    if not isinstance(name, str):
        return f"the map needs a text field type, one of: {', '.join(COMMANDS)}"
    if name not in COMMANDS:
        return f"unknown command {quoted(name)}{_hint(name, list(COMMANDS))}; the commands are: {', '.join(COMMANDS)}"
    fields = COMMANDS[name].__struct_encode_fields__
    for key in found:
        if key != "type" and key not in fields:
            hint = _hint(key, list(fields)) if isinstance(key, str) else ""
            shown = quoted(key) if isinstance(key, str | int) else "of that kind"
            return f"{name} has no field {shown}{hint}; its fields are: {', '.join(fields)}"
    for key in _integer_fields(COMMANDS[name]):
        if type(value := found.get(key)) is float:
            return f"{name}: field {key} takes a whole number below 2^53, not {value!r}"
    return f"{name}: {_printable_error(error)}{_CHOICES.get(str(error).rpartition('$.')[2], '')}"


_CHOICES = {"face`": "; it is up or down", "at`": "; it is top or bottom", "audit`": "; it is seen or full"}


def _hint(word: str, known: list[str]) -> str:
    close = get_close_matches(word[:40].lower(), known, n=1, cutoff=0.7)
    return f" (did you mean {close[0]}?)" if close else ""


def _printable_error(error: Exception | str) -> str:
    """A decoder's error message, shortened and made printable because it may quote the input."""
    text, _, path = str(error).partition(" - at `$.")
    text = "".join(char if char.isprintable() else "?" for char in text[:120]).replace("`", "")
    field = re.match(r"[\w\[\]]{1,40}", path)
    return f"field {field[0]}: {text}" if field else text


MSGPACK = Codec("msgpack", msgspec.msgpack, text=False)
JSON = Codec("json", msgspec.json, text=True)
BY_SUBPROTOCOL = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
