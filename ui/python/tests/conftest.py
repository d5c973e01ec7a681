import json
import os
import subprocess
import sys
import time
from datetime import date
from decimal import Decimal
from pathlib import Path

import psutil
import pytest
from pydantic import BaseModel, field_validator

from seam_review import _process

CLONE = Path(__file__).resolve().parents[3]


class Invoice(BaseModel):
    number: str
    total: Decimal
    issued: date | None = None

    @field_validator("total")
    @classmethod
    def is_not_negative(cls, total):
        if total < 0:
            raise ValueError("a total is never negative")
        return total


def reply(number="A-1", total="12.50"):
    return f'{{"number": "{number}", "total": {total}}}'


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, request):
    """Gives each test a working directory and processes of its own, and the programs that it starts this seam."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEAM_DB", raising=False)
    monkeypatch.setenv("SEAM_USER", "tester")
    if request.node.get_closest_marker("install"):
        monkeypatch.delenv("PYTHONPATH", raising=False)
        monkeypatch.delenv("SEAM_BINARY", raising=False)
    else:
        monkeypatch.setenv("PATH", os.path.dirname(_process._binary()), prepend=os.pathsep)
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(str(CLONE / "ui/python" / folder) for folder in ("src", "tests")))
    yield
    _process._pool.stop_idle()


def seam(*arguments):
    done = subprocess.run(["seam", *arguments], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def listed(where=""):
    return [json.loads(line) for line in seam("list", "--json", "--where", where).splitlines()]


def run_python(code, python=sys.executable):
    done = subprocess.run([python, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def seam_processes():
    return [child for child in psutil.Process().children() if child.name().startswith("seam")]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
