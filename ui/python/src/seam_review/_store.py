"""Loads replies into a store, and reads the approved records back."""

import json
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

from pydantic import ValidationError
from typing_extensions import Self, Unpack

from . import _process
from ._line import Reply, Source, encode, members_of
from ._process import SeamError, log
from ._result import Rejected, describe, read_exactly
from ._schema import JSONSchema, Schema, refusal, schema_of
from ._settings import Options, Settings, StrPath

T = TypeVar("T")

_OWN_COLUMNS = {"response", "id", "model", "source", "finish_reason", "client"}

# A long block loads as it goes: after this many seconds, or this many times as long as the last load took.
_LOAD_INTERVAL = 5.0
_REST_PER_LOAD = 10


@dataclass(frozen=True)
class Record(Generic[T]):
    """An approved record. `number` is the one that seam's commands take."""

    number: int
    id: str
    value: T
    approved_by: str
    columns: dict[str, Any]


class _Batch:
    """The replies of one block, in a private file. seam loads each line of a file once, however often it is started."""

    def __init__(self, flags: list[str], schema: Schema[Any]) -> None:
        self.path = os.path.join(tempfile.mkdtemp(prefix="seam-"), "replies.jsonl")
        self._arguments, self._schema = ["load", "--client", "--json", *flags, self.path], schema
        self._owner = os.getpid()
        self._has_loaded = False
        self.due = 0.0
        self._file = open(self.path, "ab", buffering=0)  # noqa: SIM115 - remove closes it

    def append(self, line: bytes) -> None:
        written = self._file.write(line)  # one write keeps a line whole among those of forked processes
        if written < len(line):
            self._file.truncate(self._file.tell() - written)
            raise OSError(f"there is no room for a reply in {self.path}")

    def load(self, learn_later: bool) -> None:
        began = time.monotonic()
        with _process.run(self._arguments, self._schema.setup_line(learn_later)) as output:
            summary = json.load(output)
        ended = time.monotonic()
        self.due = ended + max(_LOAD_INTERVAL, _REST_PER_LOAD * (ended - began))
        if summary["records"] > 0 and not self._has_loaded:  # later loads repeat these
            self._has_loaded = True
            for remark in summary.get("remarks", ()):
                log.warning("%s", remark)

    def remove(self) -> None:
        self._file.close()
        if os.getpid() == self._owner:
            shutil.rmtree(os.path.dirname(self.path))


class Store(Generic[T]):
    """The records of one schema in a store, which `seam review` opens.

    What a `with` block adds is one batch. `rerun` says that it answers the stored documents that have the same ids.
    """

    @overload
    def __init__(
        self, path: StrPath, schema: type[T], *, rerun: bool = False, learn: bool = True, **options: Unpack[Options]
    ) -> None: ...
    @overload
    def __init__(
        self: "Store[Any]",
        path: StrPath,
        schema: JSONSchema,
        *,
        rerun: bool = False,
        learn: bool = True,
        **options: Unpack[Options],
    ) -> None: ...
    def __init__(
        self, path: StrPath, schema: type[T] | JSONSchema, *, rerun: bool = False, learn: bool = True, **options: Unpack[Options]
    ) -> None:
        self.path = os.path.abspath(path)
        self._class = schema
        self._schema: Schema[T] = schema_of(schema, options.get("name"))
        self._settings = Settings(self._schema, options, self.path)
        self._load_flags = [*self._settings.flags, f"--rerun={rerun}", f"--no-learn={not learn}"]
        self._batch: _Batch | None = None
        self._blocks = 0
        self._locks: dict[int, threading.RLock] = {}

    @property
    def _lock(self) -> threading.RLock:
        """Each process has its own, since a fork may copy one that is held."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def __enter__(self) -> Self:
        with self._lock:
            if self._batch is None:
                batch = _Batch(self._load_flags, self._schema)
                try:
                    batch.load(learn_later=True)  # makes the store, and finds a mistake before any reply is paid for
                except BaseException:
                    batch.remove()
                    raise
                self._batch = batch
            self._blocks += 1
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._blocks -= 1
            self.flush()

    def flush(self) -> None:
        """Returns once all that has been added is in the store, and has been learned from."""
        self._load(learn_later=False)

    def _load(self, learn_later: bool) -> None:
        with self._lock:
            if self._batch is None:
                return
            try:
                self._batch.load(learn_later)
            except SeamError as error:
                raise SeamError(f"{error}\nThe replies wait in {self._batch.path}, and flush() tries again.") from None
            if self._blocks == 0:
                self._batch.remove()
                self._batch = None

    def add(
        self,
        reply: Reply,
        *,
        id: str | int | None = None,
        source: Source = None,
        finish_reason: str | None = None,
        model: str | None = None,
        columns: Mapping[str, Any] | None = None,
    ) -> None:
        """Adds a reply, whatever its verdict. Outside a block, it is loaded at once, as a batch of its own."""
        if taken := _OWN_COLUMNS.intersection(columns or ()):
            raise ValueError(f"a column cannot be named {min(taken)!r}")
        members = members_of(reply, source, finish_reason, self._class)
        results = _process.ask(self._settings.job(), [encode(members)], self._schema.results_of)[0]
        client = members.setdefault("client", {})
        client["invalid"] = [describe(result._own_faults) for result in results]
        # seam skips a file whose text it has loaded before, but a reply that is added again is meant.
        client["nonce"] = os.urandom(16).hex()
        if "source_file" in client:  # the file may be gone by the time of the load
            members["source"] = results[0].source
        line = encode({"id": id, "model": model, **members, **(columns or {})})
        with self._lock:
            self._batch = self._batch or _Batch(self._load_flags, self._schema)
            self._batch.append(line)
            if self._blocks == 0:
                self.flush()
            elif time.monotonic() > self._batch.due:
                self._load(learn_later=True)  # or what is learned would depend on the clock

    def approved(self, where: str = "") -> Iterator[T]:
        """Yields the values of the approved records, in load order. `where` is a filter, as for `--where`.

        It raises Rejected at a record that the class refuses, as it may after an edit or a change of the class.
        """
        return (record.value for record in self.records(where))

    def records(self, where: str = "") -> Iterator[Record[T]]:
        """Is `approved`, with each value's id and columns."""
        self.flush()
        if self._is_empty():  # a filter on a schema that no record has is an error
            return
        quoted = self._schema.name.replace("\\", "\\\\").replace('"', '\\"')
        with _process.run(["export", f"--db={self.path}", f'--where=schema:"{quoted}" {where}']) as output:
            for line in output:
                members, data = _split_exported(line)
                number = members["record"]
                try:
                    value = self._schema.read(data)
                except ValidationError as error:
                    context = f"record {number} is approved, but its class refuses it (seam reopen {number} holds it): "
                    raise Rejected(refusal(error, data, line), context) from None
                yield Record(number, members["id"], value, members["approved_by"], members.get("columns", {}))

    def _is_empty(self) -> bool:
        with _process.run(["list", f"--db={self.path}", "--json", "--limit=1"]) as output:
            return not output.read()


def _split_exported(line: bytes) -> tuple[dict[str, Any], bytes]:
    """Returns the members of a line of `seam export` before its data, which is the last, and the data unread."""
    key, at = b',"data":', 0
    while True:
        at = line.index(key, at + 1)
        try:
            return read_exactly(line[:at] + b"}"), line[at + len(key) : line.rindex(b"}")]
        except ValueError:  # that was a key among the columns
            continue
