"""What seam makes of a reply. docs/reference/verdicts.md describes each part."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, Literal, TypeVar, cast

T = TypeVar("T")

Verdict = Literal["accept", "repair", "reject"]

_decimal_json = json.JSONDecoder(parse_float=Decimal)


def read_exactly(text: bytes) -> Any:
    """Reads JSON, with a Decimal for each fraction."""
    return _decimal_json.decode(text.decode())


@dataclass(frozen=True)
class Correction:
    """One edit by one rule. `start` and `end` count bytes of the text that its pass began with."""

    rule: str
    pass_number: int
    start: int
    end: int
    text: str
    path: str


@dataclass(frozen=True)
class Fault:
    """A reason for a reject. `path` is a JSON Pointer, and `choices` are values there that would cure it."""

    kind: str
    path: str
    message: str
    line: int = 1
    column: int = 1
    choices: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Doubt:
    """A reason to think that a valid value is false. `choices` are what might stand at `path` instead."""

    kind: str
    path: str
    message: str
    name: str
    choices: tuple[Any, ...]


@dataclass(frozen=True)
class Suggestion:
    """A value that fits the schema, and takes a guess to reach."""

    rule: str
    label: str
    data: Any
    incomplete: bool


class Result(Generic[T]):
    """The verdict on one reply. Its lists are read from seam's line only when they are asked for."""

    def __init__(self, line: bytes, verdict: Verdict, value: T | None, passed: bool, faults: tuple[Fault, ...] = ()) -> None:
        self._line = line
        self._own_faults = faults
        self.verdict = verdict
        self.value = value
        """The value as the schema's type, even if it has doubts. A reject has None."""
        self.passed = passed
        """Whether the value may be used without a person."""

    def unwrap(self) -> T:
        """Returns the value if it passed, and otherwise raises Rejected or Doubted."""
        if self.passed:
            return cast(T, self.value)
        raise Rejected(self) if self.verdict == "reject" else Doubted(self)

    @functools.cached_property
    def _members(self) -> dict[str, Any]:
        members: dict[str, Any] = read_exactly(self._line)
        return members

    @property
    def data(self) -> Any:
        """The value as plain JSON, with a Decimal for each fraction. A reject has None."""
        return None if self.verdict == "reject" else self._members["data"]

    @property
    def partial(self) -> Any:
        """A reject's best reading, to start an edit from. It is not data."""
        return self._members.get("data" if self._own_faults else "partial")

    @property
    def risk(self) -> int:
        """Higher for a value that is likelier to be false. It is no probability, and is 0 with no seam.reader."""
        return int(self._members.get("risk", 0))

    @property
    def finish_reason(self) -> str | None:
        """The provider's stop reason, if the reply had one."""
        return self._members.get("finish_reason")

    @property
    def source(self) -> str | None:
        """The text that seam read from the source, if that was a file."""
        return self._members.get("source")

    @property
    def corrections(self) -> list[Correction]:
        return [
            Correction(c["rule"], c["pass"], c["start"], c["end"], c["text"], c.get("path", ""))
            for c in self._members.get("corrections", ())
        ]

    @property
    def faults(self) -> list[Fault]:
        return list(self._own_faults) + [
            Fault(f["kind"], f["path"], f["message"], f["line"], f["column"], _choices(f))
            for f in self._members.get("faults", ())
        ]

    @property
    def doubts(self) -> list[Doubt]:
        if self.verdict == "reject":
            return []
        return [
            Doubt(d["kind"], d["path"], d["message"], d.get("name", ""), _choices(d)) for d in self._members.get("doubts", ())
        ]

    @property
    def suggestions(self) -> list[Suggestion]:
        return [
            Suggestion(s["rule"], s["label"], s["data"], s.get("incomplete", False)) for s in self._members.get("suggestions", ())
        ]

    @property
    def skipped(self) -> list[str]:
        """The expectations that were not tested, for want of a value that they read."""
        return list(self._members.get("skipped", ()))

    def __repr__(self) -> str:
        if self.verdict == "reject":
            return f"Result(verdict='reject', faults={self.faults!r})"
        return f"Result(verdict={self.verdict!r}, value={self.value!r}, doubts={self.doubts!r})"


def _choices(problem: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(choice["value"] for choice in problem.get("choices", ()) if "value" in choice)


def describe(problems: Sequence[Fault | Doubt]) -> str:
    return "; ".join(f"{problem.path}: {problem.message}" if problem.path else problem.message for problem in problems)


class NeedsPerson(ValueError):
    """A value did not pass. `result` says why."""

    def __init__(self, result: Result[Any], context: str = "") -> None:
        super().__init__(result, context)
        self.result = result
        self._context = context

    def __str__(self) -> str:
        return self._context + describe(self.result.faults or self.result.doubts)


class Rejected(NeedsPerson):
    """The reply holds no valid value that the model surely meant."""


class Doubted(NeedsPerson):
    """The value is valid, and there is reason to think it false. It is `result.value`."""
