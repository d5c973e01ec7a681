import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from conftest import Invoice, reply, run_python, seam_processes, wait_until
from pydantic import BaseModel, field_validator

from seam_review import Parser, SeamError, _process, parse

posix_only = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork and signals")


def check_own_answers(mark):
    assert [parse(reply(f"{mark}-{i}"), Invoice).number for i in range(50)] == [f"{mark}-{i}" for i in range(50)]
    assert {result.value.number for result in Parser(Invoice).judge_many([reply(mark)] * 300)} == {str(mark)}


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_schema_that_is_used_again_starts_no_process():
    def use_both():
        check_own_answers("a")
        assert parse("1", {"type": "integer"}) == 1
        return {process.pid for process in seam_processes()}

    first = use_both()
    assert (len(first), use_both()) == (2, first)


def test_many_schemas_leave_few_processes():
    assert [parse(str(i), {"const": i}) for i in range(30)] == list(range(30))
    assert len(seam_processes()) == _process._MOST_IDLE


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(16) as threads:
        list(threads.map(check_own_answers, range(16)))
    assert len(seam_processes()) <= _process._MOST_BUSY


def test_coroutines_get_their_own_answers_though_some_are_cancelled():
    async def judge(i):
        in_thread = await asyncio.to_thread(parse, reply(i), Invoice)
        return in_thread.number, parse(reply(i), Invoice).number

    async def judge_all():
        tasks = [asyncio.create_task(judge(i)) for i in range(100)]
        await asyncio.sleep(0)
        for task in tasks[1::2]:
            task.cancel()
        return await asyncio.gather(*tasks[::2])

    assert asyncio.run(judge_all()) == [(str(i), str(i)) for i in range(0, 100, 2)]


@posix_only
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_fork_among_busy_threads():
    stop = threading.Event()

    def keep_busy(mark):
        while not stop.is_set():
            check_own_answers(mark)

    with ThreadPoolExecutor(4) as threads:
        busy = threads.map(keep_busy, range(4))
        children = [multiprocessing.get_context("fork").Process(target=check_own_answers, args=[f"c{i}"]) for i in range(6)]
        for child in children:
            child.start()
        for child in children:
            child.join(60)
        stop.set()
        list(busy)
    assert [child.exitcode for child in children] == [0] * 6


def test_a_parser_and_its_results_cross_to_a_new_interpreter():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(Parser(Invoice).judge, [reply(), reply(total="-1")]))
    assert (str(results[0].value.total), results[1].faults[0].kind) == ("12.50", "validator")


def test_a_binary_that_dies_is_started_again():
    class Killer(BaseModel):
        number: str

        @field_validator("number")
        @classmethod
        def kill_midway(cls, number):
            for process in seam_processes() if number.strip() == "100" else ():
                process.kill()
            return number.strip()

    check_own_answers("before")
    results = Parser(Killer).judge_many(reply(f"{i:1000}") for i in range(2000))
    assert [int(result.value.number) for result in results] == list(range(2000))
    check_own_answers("after")


@posix_only
def test_a_binary_that_always_dies_is_an_error(monkeypatch):
    Path("dies").write_text("#!/bin/sh\nkill -9 $$\n")
    os.chmod("dies", 0o700)
    monkeypatch.setattr(_process, "_binary", lambda: os.path.abspath("dies"))
    with pytest.raises(SeamError, match="stopped 3 times"):
        parse(reply(), Invoice)


@posix_only
def test_an_interrupted_call_leaves_no_answer_for_the_next():
    os.mkfifo("slow.txt")
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        parse(reply("stale"), Invoice, source=Path("slow.txt"))
    signal.signal(signal.SIGUSR1, before)
    assert seam_processes() == []
    check_own_answers("fresh")


SHOW_PROCESS = """
import os, sys, psutil, seam_review
seam_review.parse("1", int)
print(psutil.Process().children()[0].pid, flush=True)
"""


def test_no_process_outlives_an_exit():
    assert not psutil.pid_exists(int(run_python(SHOW_PROCESS)))


@posix_only
def test_no_process_outlives_a_kill_though_a_fork_does():
    code = SHOW_PROCESS + "if os.fork() == 0: print(flush=True)\nsys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.stdout.readline()
        parent.kill()
        wait_until(lambda: has_ended(pid))
