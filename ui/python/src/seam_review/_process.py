"""Runs the binary: once for a command, or as a `seam check` that stays to answer more."""

import atexit
import contextlib
import functools
import importlib.metadata
import io
import logging
import os
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, NamedTuple, TypeVar, cast

T = TypeVar("T")

log = logging.getLogger("seam_review")

# A process that dies is started again. One that exits with this status has said why it cannot run, and would again.
_CANNOT_RUN = 2
_MOST_ATTEMPTS = 3
_MOST_IDLE = 12
_MOST_BUSY = min(4, os.cpu_count() or 1)
_READ_BYTES = 1 << 16


class SeamError(RuntimeError):
    """seam could not run, as with a bad schema, bad settings or a damaged store. A bad reply is never this."""


@functools.cache
def _binary() -> str:
    if named := os.environ.get("SEAM_BINARY"):
        return os.path.abspath(named)
    name = "seam.exe" if os.name == "nt" else "seam"
    places = [Path(__file__).parent.parent / "bin" / name]  # pip install --target records the wrong place
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in importlib.metadata.files("seam-review") or () if file.name == name]
    for place in places:
        if place.is_file():
            return str(place.resolve())
    raise SeamError("the seam binary is missing; install seam-review again, or name the binary with SEAM_BINARY")


def _start(
    arguments: Sequence[str], stdin: IO[bytes] | int, stdout: IO[bytes] | int, stderr: IO[bytes]
) -> subprocess.Popen[bytes]:
    """The caller holds the pool's lock, since a fork in the midst of this would keep pipes open that nobody knows of."""
    try:
        return subprocess.Popen([_binary(), *arguments], stdin=stdin, stdout=stdout, stderr=stderr, bufsize=0)
    except OSError as error:
        raise SeamError(f"cannot start seam: {error}") from error


def _messages(stderr: IO[bytes]) -> list[str]:
    stderr.seek(0)
    return [line.removeprefix("seam: ") for line in stderr.read().decode(errors="replace").splitlines()]


def _give_up_if_hopeless(status: int, attempt: int, stderr: IO[bytes]) -> None:
    if status == _CANNOT_RUN:
        raise SeamError("\n".join(_messages(stderr)))
    if attempt >= _MOST_ATTEMPTS:
        raise SeamError("\n".join([f"seam stopped {attempt} times, at last with status {status}", *_messages(stderr)]))


def run(arguments: Sequence[str], setup: bytes = b"") -> IO[bytes]:
    """Runs a command that is safe to repeat. Its output waits in a file, so a slow reader holds no process and no lock."""
    attempt = 0
    while True:
        attempt += 1
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr, contextlib.ExitStack() as unless_done:
            stdout = unless_done.enter_context(tempfile.TemporaryFile())
            stdin.write(setup)
            stdin.seek(0)
            with _pool.lock:
                process = _start(arguments, stdin, stdout, stderr)
            try:
                status = process.wait()
            finally:
                process.kill()
                process.wait()
            if status == 0:
                unless_done.pop_all()
                stdout.seek(0)
                return stdout
            _give_up_if_hopeless(status, attempt, stderr)


class Job(NamedTuple):
    """What a `seam check` is started with. One process serves all jobs that are equal."""

    flags: tuple[str, ...]
    setup: bytes
    """The first line of its input."""
    stamp: Callable[[], object]
    """Returns something else once a new process would find other settings."""


class _Checker:
    """A `seam check`. It ends when its input does, so it cannot outlive this process."""

    def __init__(self, job: Job) -> None:
        self.job, self.stamp = job, job.stamp()
        self.stderr = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the process
        self.process = _start(["check", "--client", *job.flags], subprocess.PIPE, subprocess.PIPE, self.stderr)
        assert self.process.stdin
        assert self.process.stdout
        self.stdin, self.stdout = self.process.stdin, self.process.stdout
        # Only the file under this is ever closed, since a fork may copy the buffer's lock while it is held.
        self.lines = io.BufferedReader(cast(io.RawIOBase, self.stdout), _READ_BYTES)
        self.writer: threading.Thread | None = None
        self.is_new = True

    def send(self, lines: Sequence[bytes]) -> None:
        if self.is_new:
            self._write(self.job.setup)
        if len(lines) == 1:
            self._write(lines[0])
        else:  # seam reads no more while its answers wait
            writer = threading.Thread(target=self._write, args=[b"".join(lines)], daemon=True)
            writer.start()
            self.writer = writer

    def receive(self, answers: list[T], wanted: int, read: Callable[[bytes], T]) -> None:
        """Adds answers until there are enough, or the process dies. It reads one while seam judges the next."""
        while len(answers) < wanted and (line := self.lines.readline()).endswith(b"\n"):
            answers.append(read(line))
        if self.is_new and len(answers) == wanted:
            self.is_new = False
            for message in _messages(self.stderr):
                log.warning("%s", message)

    def _write(self, data: bytes) -> None:
        try:
            written = self.stdin.write(data)
            while written < len(data):
                written += self.stdin.write(memoryview(data)[written:])
        except (OSError, ValueError):  # the reader sees that the process has ended
            pass

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        if self.writer:  # or it might write to whatever next gets the pipe's number
            self.writer.join()
        self.close_files()

    def close_files(self) -> None:
        for file in self.stdin, self.stdout, self.stderr:
            file.close()


class _Pool:
    """The checkers of this process. Each serves one call at a time."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.turns: queue.SimpleQueue[None] = queue.SimpleQueue()  # a Semaphore is far slower
        for _ in range(_MOST_BUSY):
            self.turns.put(None)
        self.busy_threads: set[int] = set()
        self.running: set[_Checker] = set()
        self.idle: list[_Checker] = []  # the longest unused first

    def ask(self, job: Job, lines: Sequence[bytes], read: Callable[[bytes], T]) -> list[T]:
        thread = threading.get_ident()
        if thread in self.busy_threads:  # a validator is calling, and must not wait for its own turn to end
            return self._ask_in_turn(job, lines, read)
        self.turns.get()
        try:
            self.busy_threads.add(thread)
            return self._ask_in_turn(job, lines, read)
        finally:
            self.turns.put(None)
            self.busy_threads.discard(thread)

    def _ask_in_turn(self, job: Job, lines: Sequence[bytes], read: Callable[[bytes], T]) -> list[T]:
        answers: list[T] = []
        attempt = 0
        while len(answers) < len(lines):
            attempt += 1
            checker = self._take(job, fresh=attempt > 1)
            try:
                checker.send(lines[len(answers) :])
                if job.stamp() != checker.stamp:  # asked only now, since it then costs no time
                    continue
                checker.receive(answers, len(lines), read)
                if len(answers) < len(lines):
                    _give_up_if_hopeless(checker.process.wait(), attempt, checker.stderr)
            finally:
                if len(answers) < len(lines):  # after an exception too, or the next call would get this one's answers
                    self._stop(checker)
                else:
                    self._put_back(checker)
        return answers

    def _take(self, job: Job, fresh: bool) -> _Checker:
        with self.lock:
            for checker in reversed(self.idle):
                if checker.job == job and not fresh:
                    self.idle.remove(checker)
                    return checker
            checker = _Checker(job)
            self.running.add(checker)
            return checker

    def _put_back(self, checker: _Checker) -> None:
        with self.lock:
            self.idle.append(checker)
            if len(self.idle) > _MOST_IDLE:
                self._stop(self.idle.pop(0))

    def _stop(self, checker: _Checker) -> None:
        with self.lock:
            self.running.discard(checker)
            checker.stop()

    def stop_idle(self) -> None:
        with self.lock:
            while self.idle:
                self._stop(self.idle.pop())


_pool = _Pool()


def ask(job: Job, lines: Sequence[bytes], read: Callable[[bytes], T]) -> list[T]:
    """Returns what `read` makes of `seam check`'s answer to each line."""
    return _pool.ask(job, lines, read)


def _leave_parents_processes() -> None:
    global _pool
    for checker in _pool.running:
        checker.close_files()
        checker.process.returncode = 0  # it is the parent's to wait for
    _pool = _Pool()


atexit.register(lambda: _pool.stop_idle())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _pool.lock.acquire(),
        after_in_parent=lambda: _pool.lock.release(),
        after_in_child=_leave_parents_processes,
    )
