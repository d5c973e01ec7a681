"""A user's schema, as seam needs it and as the type of the values that come back."""

import functools
import hashlib
import json
import os
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema, to_json

from ._result import Fault, Result, Verdict, read_exactly

T = TypeVar("T")

JSONSchema: TypeAlias = dict[str, Any] | str | os.PathLike[str]
"""A JSON Schema, its file, or a bundled name."""

_CLASS_PREFIX = "python:"
_LOCAL_TIME = r"\d\d:\d\d(:\d\d(\.\d+)?)?"


class _Generator(GenerateJsonSchema):
    """Mends the places where Pydantic's JSON Schema says other than what its types take."""

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        # Pydantic also allows a string, and seam would then leave "$1,234.50" as it is.
        either = super().decimal_schema(schema)
        return next((branch for branch in either.get("anyOf", ()) if branch.get("type") == "number"), either)

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        return _or_local(super().datetime_schema(schema), schema.get("tz_constraint"), rf"^\d{{4}}-\d\d-\d\d[T ]{_LOCAL_TIME}$")

    def time_schema(self, schema: core_schema.TimeSchema) -> JsonSchemaValue:
        return _or_local(super().time_schema(schema), schema.get("tz_constraint"), f"^{_LOCAL_TIME}$")


def _or_local(zoned: JsonSchemaValue, zone_constraint: object, pattern: str) -> JsonSchemaValue:
    """JSON Schema's formats demand a zone, which datetime and time do not."""
    return {"anyOf": [zoned, {"type": "string", "pattern": pattern}]} if zone_constraint in (None, "naive") else zoned


class _SpelledFloat(float):
    """A float that remembers its digits. Pydantic makes a Decimal from a float's str, so that loses none."""

    text: str

    def __str__(self) -> str:
        return self.text


def _read_float(text: str) -> float:
    number = float(text)
    if repr(number) != text:
        number = _SpelledFloat(text)
        number.text = text
    return number


_spelled_json = json.JSONDecoder(parse_float=_read_float)


# What the first part of a result from `seam check --client` says: the verdict, and whether the value passed.
_OUTCOMES: dict[bytes, tuple[Verdict, bool]] = {
    b"accept": ("accept", True),
    b"repair": ("repair", True),
    b"accept?": ("accept", False),
    b"repair?": ("repair", False),
    b"reject": ("reject", False),
}


class Schema(Generic[T]):
    """`name` is its key in seam.toml and in a store, and `setup` the line that tells seam of it."""

    def __init__(self, name: str, text: str | None, read: Callable[[bytes], T] = read_exactly) -> None:
        self.name = name
        self.is_file = os.path.isabs(name)
        self._source = "null" if text is None else f'{{"text":{text}}}'
        self.read = read
        """Makes the value of some data, which runs the class's own validators."""
        self.setup = self.setup_line(learn_later=False)

    def setup_line(self, learn_later: bool) -> bytes:
        return f'{{"name":{json.dumps(self.name)},"schema":{self._source},"learn_later":{json.dumps(learn_later)}}}\n'.encode()

    def results_of(self, answer: bytes) -> list[Result[T]]:
        """Reads `seam check`'s answer, which has a result for each choice and tool call."""
        return [self.only_result_of(part) for part in answer.split(b"\t")]

    def only_result_of(self, answer: bytes) -> Result[T]:
        """Reads an answer that should have one result."""
        outcome, _, rest = answer.partition(b"\r")  # far quicker than split
        data, _, line = rest.partition(b"\r")
        if line.find(b"\t") >= 0:
            fault = Fault("rival-answers", "", "the reply holds several choices or tool calls; judge_choices takes each")
            return Result(b"{}", "reject", None, False, (fault,))
        verdict, passed = _OUTCOMES[outcome]
        try:
            return Result(line, verdict, self.read(data) if data else None, passed)
        except ValidationError as error:
            return refusal(error, data, line)


def refusal(error: ValidationError, data: bytes, line: bytes) -> Result[Any]:
    """Returns the reject for data that its class's own validators refuse."""
    value = json.loads(data)
    faults = tuple(Fault("validator", _pointer(e["loc"], value), e["msg"]) for e in error.errors())
    return Result(line, "reject", None, False, faults)


def _pointer(location: Sequence[int | str], value: Any) -> str:
    """Pydantic's locations also name the branches of unions, which are no steps into the value."""
    pointer = ""
    for step in location:
        if (isinstance(value, dict) and step in value) or (isinstance(value, list) and step in range(len(value))):
            pointer += "/" + str(step).replace("~", "~0").replace("/", "~1")
            value = value[step]  # type: ignore[index]
    return pointer


def schema_of(schema: type[T] | JSONSchema, name: str | None) -> Schema[Any]:
    if isinstance(schema, str | os.PathLike):
        if name is not None:
            raise ValueError("a schema's file is its name, so it takes no other")
        return Schema(_full_name(schema) if isinstance(schema, str) else os.path.abspath(schema), None)
    if isinstance(schema, dict):
        text = json.dumps(schema, allow_nan=False)
        title = schema.get("title") or hashlib.sha256(text.encode()).hexdigest()[:12]
        return Schema(_full_name(name or f"{_CLASS_PREFIX}{title}"), text)
    return _schema_of_class(schema, _full_name(name) if name else None)  # type: ignore[arg-type]


@functools.lru_cache(maxsize=256)
def _schema_of_class(kind: type[T], name: str | None) -> Schema[T]:
    adapter = TypeAdapter(kind)
    text = to_json(adapter.json_schema(schema_generator=_Generator), inf_nan_mode="null").decode()

    def read_decimals(data: bytes) -> T:
        # Pydantic's own parser rounds each fraction to a float. Without it, a strict class would refuse a date for being text.
        return adapter.validate_python(_spelled_json.decode(data.decode()), strict=False)

    read = read_decimals if _has_decimal(adapter.core_schema) else adapter.validator.validate_json
    return Schema(name or _CLASS_PREFIX + _class_name(kind), text, read)


def _has_decimal(core: object) -> bool:
    if isinstance(core, dict):
        return core.get("type") == "decimal" or any(map(_has_decimal, core.values()))
    return isinstance(core, list | tuple) and any(map(_has_decimal, core))


def _class_name(kind: object) -> str:
    """Leaves out the module, which is __main__ in one run and not in the next."""
    name = getattr(kind, "__name__", type(kind).__name__)
    arguments = ",".join(_class_name(argument) for argument in getattr(kind, "__args__", ()))
    return f"{name}[{arguments}]" if arguments else name


def _full_name(name: str) -> str:
    """A file's name must mean the same after a change of working directory."""
    is_path = not name.startswith(_CLASS_PREFIX) and any(mark in name for mark in "./\\")
    return os.path.abspath(name) if is_path else name
