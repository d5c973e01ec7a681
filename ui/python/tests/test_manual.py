"""Runs the manual's Python, from the source tree and from each way of installing it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CLONE, run_python, seam

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SHOWN_OUTPUT = re.compile(r"^ *print\(.*\)  # (.*)$", re.MULTILINE)


def check_guide(python):
    """Runs the blocks as one program. A comment after print says what it prints."""
    program = "import subprocess\n"
    for language, code in BLOCK.findall((CLONE / "docs/guides/python.md").read_text(encoding="utf-8")):
        command = f"subprocess.run({code.removeprefix('$ ')!r}, shell=True, check=True, stdout=subprocess.DEVNULL)\n"
        program += code if language == "python" else command
    shown = SHOWN_OUTPUT.findall(program)
    assert shown
    assert run_python(program, python).splitlines() == shown


def test_the_guide():
    check_guide(sys.executable)


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--disable-pip-version-check", "-q", *arguments], check=True)


@pytest.mark.install
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_guide_in_a_fresh_environment(origin, monkeypatch):
    scripts = Path("venv/bin").absolute()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    package = f"git+{CLONE.as_uri()}#subdirectory=ui/python"
    if origin == "wheel":
        pip("wheel", "--no-deps", CLONE / "ui/python")
        [package] = Path().glob("seam_review-*.whl")
        monkeypatch.setenv("PATH", str(scripts))  # which has no Go
    pip("--python", scripts / "python", "install", package)
    monkeypatch.setenv("PATH", str(scripts))
    check_guide(scripts / "python")


@pytest.mark.spark
def test_the_spark_recipe(monkeypatch):
    recipe = BLOCK.findall((CLONE / "docs/recipes.md").read_text(encoding="utf-8").partition("## Apache Spark")[2])[0][1]
    rows = seam("demo", "--print").splitlines()
    Path("replies.jsonl").write_text("\n".join(rows), encoding="utf-8")
    # The workers share this folder, so only a file that they would not look for shows that the settings travel.
    Path("driver.toml").write_text('[schemas."python:Invoice".expect]\nin_source = ["/total"]\n')
    recipe = recipe.replace("Parser(Invoice)", "Parser(Invoice, config='driver.toml')")
    Path("job.py").write_text(recipe)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    submit = shutil.which("spark-submit", path=os.path.dirname(sys.executable))
    subprocess.run([submit, "--master", "local[2]", "--conf", "spark.ui.enabled=false", "job.py"], check=True)

    from_spark = [line for part in sorted(Path("results").glob("part-*")) for line in part.read_text().splitlines()]
    without_spark = recipe.partition("SparkContext(app")[0] + "print(*judge(open('replies.jsonl', 'rb')), sep='\\n')"
    assert from_spark == run_python(without_spark).splitlines()
    assert len(from_spark) == len(rows)
    assert any("source" in message for line in from_spark for message in json.loads(line)["held"])
