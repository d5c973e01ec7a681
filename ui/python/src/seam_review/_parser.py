"""Judges replies without a store."""

import functools
import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar, overload

from typing_extensions import Unpack

from . import _process
from ._line import Reply, Source, encode, members_of
from ._result import Result
from ._schema import JSONSchema, Schema, schema_of
from ._settings import Options, Packed, Settings

T = TypeVar("T")

_BATCH_LINES = 2048


class Parser(Generic[T]):
    """Judges replies under one schema. It is safe to share between threads, and to use after a fork.

    A pickled Parser carries seam.toml, seam.reader and the reference lists as they were, and reads no others.
    """

    @overload
    def __init__(self, schema: type[T], **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(self: "Parser[Any]", schema: JSONSchema, **options: Unpack[Options]) -> None: ...
    def __init__(self, schema: type[T] | JSONSchema, **options: Unpack[Options]) -> None:
        self._given = schema, options.get("name")
        self._schema: Schema[T] = schema_of(*self._given)
        self._settings: Settings | Packed = Settings(self._schema, options)

    def parse(self, reply: Reply, *, source: Source = None, finish_reason: str | None = None) -> T:
        """Returns the reply's value, or raises Rejected or Doubted."""
        return self.judge(reply, source=source, finish_reason=finish_reason).unwrap()

    def judge(self, reply: Reply, *, source: Source = None, finish_reason: str | None = None) -> Result[T]:
        """Returns the result for a reply. One with several choices or tool calls is a reject."""
        return _process.ask(self._settings.job(), [self._line(reply, source, finish_reason)], self._schema.only_result_of)[0]

    def judge_choices(self, reply: Reply, *, source: Source = None, finish_reason: str | None = None) -> list[Result[T]]:
        """Returns a result for each choice and each tool call of a reply."""
        return _process.ask(self._settings.job(), [self._line(reply, source, finish_reason)], self._schema.results_of)[0]

    def judge_many(
        self,
        replies: Iterable[Reply],
        *,
        sources: Iterable[Source] | None = None,
        finish_reasons: Iterable[str | None] | None = None,
    ) -> list[Result[T]]:
        """Returns what `judge` would for each reply, in order, and is much quicker."""
        if isinstance(replies, str | bytes) or isinstance(sources, str) or isinstance(finish_reasons, str):
            raise TypeError("judge_many takes a list of each, not one text")
        lines = (
            self._line(reply, source, reason) for (reply, source), reason in _paired(_paired(replies, sources), finish_reasons)
        )
        results: list[Result[T]] = []
        while batch := list(itertools.islice(lines, _BATCH_LINES)):
            results += _process.ask(self._settings.job(), batch, self._schema.only_result_of)
        return results

    def _line(self, reply: Reply, source: Source, finish_reason: str | None) -> bytes:
        return encode(members_of(reply, source, finish_reason, self._given[0]))

    def __getstate__(self) -> tuple[tuple[Any, str | None], Packed]:
        return self._given, self._settings.pack()

    def __setstate__(self, state: tuple[tuple[Any, str | None], Packed]) -> None:
        self._given, self._settings = state
        self._schema = schema_of(*self._given)


A = TypeVar("A")
B = TypeVar("B")


def _paired(items: Iterable[A], others: Iterable[B] | None) -> Iterator[tuple[A, B | None]]:
    return zip(items, itertools.repeat(None), strict=False) if others is None else zip(items, others, strict=True)


@overload
def parse(
    reply: Reply, schema: type[T], *, source: Source = None, finish_reason: str | None = None, **options: Unpack[Options]
) -> T: ...
@overload
def parse(
    reply: Reply, schema: JSONSchema, *, source: Source = None, finish_reason: str | None = None, **options: Unpack[Options]
) -> Any: ...
def parse(
    reply: Reply, schema: Any, *, source: Source = None, finish_reason: str | None = None, **options: Unpack[Options]
) -> Any:
    """Returns a reply's value as the schema's type, or raises Rejected or Doubted."""
    parser = Parser(schema, **options) if options or not isinstance(schema, type) else _parser_of(schema, os.getenv("SEAM_DB"))
    return parser.judge(reply, source=source, finish_reason=finish_reason).unwrap()


@functools.lru_cache(maxsize=256)
def _parser_of(kind: type[T], _store: str | None) -> Parser[T]:
    """The store is part of the key, since seam.toml may lie beside it."""
    return Parser(kind)
