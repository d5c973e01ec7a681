"""Which settings a `seam check` runs under. seam finds and reads the files; this only notices that they have changed."""

import functools
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from . import _process
from ._process import Job
from ._schema import Schema

StrPath: TypeAlias = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The command's flags of the same names. `name` is the schema's key in seam.toml and in a store."""

    name: str
    config: StrPath
    locale: str
    off: Sequence[str]
    trust: Sequence[str]


class Settings:
    """The settings on this machine, as they are at each call."""

    def __init__(self, schema: Schema[Any], options: Options, store: str | None = None) -> None:
        self._setup = schema.setup
        self.flags = self._overrides = _overrides(options)
        self._files: tuple[str, ...] = (schema.name,) if schema.is_file else ()
        self._store = store or os.environ.get("SEAM_DB") or "seam.db"
        self.flags += (f"--db={self._store}",)
        if options.get("config") is not None:
            config = os.path.abspath(options["config"])
            self.flags += (f"--config={config}",)
            self._files += (config, os.path.join(os.path.dirname(config), "seam.reader"))
        self._packed: tuple[Packed, list[str], object] | None = None

    def job(self) -> Job:
        return _job(self.flags, self._setup, os.getcwd(), self._store, self._files)

    def pack(self) -> "Packed":
        job = self.job()
        if self._packed is not None:
            packed, paths, stamp = self._packed
            if stamp == (job, job.stamp(), _stamp(paths)):
                return packed
        with _process.run(["check", "--client", "--pack", *self.flags], self._setup) as output:
            packed, paths = Packed(Job(self._overrides, output.readline(), _never_changes)), json.loads(output.readline())
        self._packed = packed, paths, (job, job.stamp(), _stamp(paths))
        return packed


class Packed:
    """Settings that carry the contents of their files, and read none."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def job(self) -> Job:
        return self._job

    def pack(self) -> "Packed":
        return self


def _never_changes() -> None:
    return None


def _overrides(options: Mapping[str, Any]) -> tuple[str, ...]:
    flags = []
    for key, value in options.items():
        if key not in Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {key!r}")
        if key in ("locale", "off", "trust") and value is not None:
            flags.append(f"--{key}={value if isinstance(value, str) else ','.join(value)}")
    return tuple(flags)


@functools.lru_cache(maxsize=256)
def _job(flags: tuple[str, ...], setup: bytes, working_folder: str, store: str, files: tuple[str, ...]) -> Job:
    """Watches some files, and everywhere that seam may look for seam.toml, with the seam.reader beside it."""
    here = Path(working_folder)
    folders = {here, *here.parents, *((here / neighbour).parent for neighbour in (store, *files))}
    places = [str(folder / name) for folder in folders for name in ("seam.toml", "seam.reader")]
    return Job(flags, setup, functools.partial(_stamp, [os.fsencode(path) for path in (*files, *places)]))


def _stamp(paths: Iterable[str | bytes]) -> list[object]:
    stamps: list[object] = []
    for path in paths:
        if not os.access(path, os.F_OK):  # most are missing, and an exception is slow
            continue
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps.append((path, status.st_ino, status.st_size, status.st_mtime_ns))
    return stamps
