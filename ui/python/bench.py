"""Times seam-review beside json_repair followed by Pydantic.

    python bench.py CORPUS

CORPUS is a folder with NAME.schema.json, and responses in NAME.jsonl and NAME.hard.jsonl. Each way makes the same
Pydantic models. They take turns on each file, and the best round of each counts, by the clock on the wall.
"""

import contextlib
import functools
import json
import operator
import sys
from collections import Counter, defaultdict
from pathlib import Path
from timeit import timeit
from typing import Any, Literal

import json_repair
from pydantic import ConfigDict, RootModel, ValidationError, create_model

from seam_review import NeedsPerson, Parser, parse

ROUNDS = 9
SCALARS = {"string": str, "number": float, "integer": int, "boolean": bool, "null": None}


def type_of(schema, name):
    """Returns the type that a user would write for a plain JSON Schema."""
    kind = schema.get("type")
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if isinstance(kind, list):
        return functools.reduce(operator.or_, (type_of({**schema, "type": one}, name) for one in kind))
    if kind == "array":
        return list[type_of(schema.get("items", {}), name)]
    if kind != "object":
        return SCALARS.get(kind, Any)
    others = schema.get("additionalProperties", True)
    if "properties" not in schema:
        return dict[str, type_of(others, name) if isinstance(others, dict) else Any]
    fields = {
        key: (type_of(field, f"{name}_{key}"), ... if key in schema.get("required", ()) else None)
        for key, field in schema["properties"].items()
    }
    return create_model(name, __config__=ConfigDict(extra="ignore" if others else "forbid"), **fields)


def with_json_repair(model, replies):
    values = []
    for reply in replies:
        with contextlib.suppress(ValidationError, ValueError, RecursionError):
            values.append(model.model_validate(json_repair.loads(reply)))
    return values


def with_parse(model, replies):
    values = []
    for reply in replies:
        with contextlib.suppress(NeedsPerson):
            values.append(parse(reply, model))
    return values


def with_judge_many(model, replies):
    return [result.value for result in Parser(model).judge_many(replies) if result.passed]


WAYS = with_json_repair, with_parse, with_judge_many


def read_tasks(corpus, ending):
    for path in sorted(corpus.glob("*.schema.json")):
        name = path.name.removesuffix(".schema.json")
        with open(corpus / f"{name}{ending}", "rb") as lines:
            replies = [json.loads(line)["response"] for line in lines]
        kind = type_of(json.loads(path.read_bytes()), name.replace("-", "_"))
        yield (kind if hasattr(kind, "model_validate") else RootModel[kind]), replies


def report(title, count, seconds):
    print(f"{title}: {count} responses")
    for way in WAYS:
        print(f"  {way.__name__:18} {1e6 * seconds[way] / count:6.0f} µs each {seconds[with_json_repair] / seconds[way]:5.1f}x")


def main(corpus):
    counts, seconds = Counter(), defaultdict(Counter)
    for ending in ".jsonl", ".hard.jsonl":
        for model, replies in read_tasks(corpus, ending):
            rounds = [
                [timeit(functools.partial(way, model, replies), "gc.enable()", number=1) for way in WAYS] for _ in range(ROUNDS)
            ]
            for title in f"NAME{ending}", "All":
                counts[title] += len(replies)
                seconds[title].update(dict(zip(WAYS, map(min, *rounds), strict=True)))
    for title in sorted(counts):
        report(title, counts[title], seconds[title])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
