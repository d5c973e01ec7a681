#!/usr/bin/env python3
"""Runs seam ask, retry and stream against a live model, free and held to the schema. No test runs this.

    llama-server -m SmolLM2-135M-Instruct.gguf --port 8080
    testdata/live/run.py ./seam http://127.0.0.1:8080/v1 MODEL DOCUMENTS OUT

It prints what parses before and after repair, and what one retry rescues. OUT gets the stores, each
record as seam show gives it, and the streams. The default schema is short, for a model on one core.
"""
import argparse
import json
import subprocess
import urllib.request
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
for name in "seam", "base_url", "model", "documents", "out":
    parser.add_argument(name)
parser.add_argument("--schema", default=str(Path(__file__).with_name("heading.json")))
parser.add_argument("--max-tokens", default="100")
parser.add_argument("--retries", default="60", help="the most records to retry in each mode")
parser.add_argument("--streams", default="30", help="the most documents to stream in each mode")
args = parser.parse_args()
out = Path(args.out)
MODES = {"free": [], "constrained": ["--constrain"]}


def command(mode, *words):
    return [args.seam, "--db", str(out / f"{mode}.db"), *map(str, words)]


def lines(mode, *words, given=None):
    done = subprocess.run(command(mode, *words), input=given, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def model_flags(mode):
    return ["--model", args.model, "--max-tokens", args.max_tokens, *MODES[mode]]


def call(mode, *words):
    subprocess.run(command(mode, *words, "--base-url", args.base_url, "--concurrency", 1, *model_flags(mode)), check=False)


def parses(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def report(mode):
    records = [lines(mode, "show", "--json", listed["record"])[0] for listed in lines(mode, "list", "--json")]
    (out / f"{mode}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    syntax = lines(mode, "check", "--no-schema", given="".join(
        json.dumps({key: record.get(key) for key in ("response", "finish_reason")}) + "\n" for record in records).encode())
    retried = [record for record in records if record.get("attempts")]
    counts = {
        "answers": len(records),
        "parse as they are": sum(parses(record["response"]) for record in records),
        "parse after repair": sum(result["verdict"] != "reject" for result in syntax),
        "valid as they are": sum(record["verdict"] == "accept" for record in records),
        "valid after repair": sum(record["verdict"] != "reject" for record in records),
        "approved": sum(record["state"] == "approved" for record in records),
        "retried": len(retried),
        "valid on retry": sum(record["attempts"][0]["result"]["verdict"] != "reject" for record in retried),
        "approved on retry": sum(record["state"] == "approved" for record in retried),
    }
    print(mode, json.dumps(counts), flush=True)


def stream(mode):
    """Streams answers for the first documents. Each result must be what check gives for the saved stream."""
    requests = out / f"{mode}-requests.jsonl"
    requests.unlink(missing_ok=True)
    lines("empty", "ask", "--schema", args.schema, "--sources", args.documents, "--batch-file", requests, "--max-calls", args.streams, *model_flags(mode))
    streams, same = 0, 0
    for line in requests.read_text().splitlines():
        body = json.dumps(json.loads(line)["body"] | {"stream": True}).encode()
        request = urllib.request.Request(args.base_url + "/chat/completions", body, {"Content-Type": "application/json"})
        saved = out / f"{mode}-{streams}.sse"
        with (urllib.request.urlopen(request) as reply, saved.open("wb") as copy,
              subprocess.Popen(command(mode, "stream", "--schema", args.schema), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as judge):
            for chunk in reply:
                copy.write(chunk)
                judge.stdin.write(chunk)
            events = judge.communicate()[0]
        saved.with_suffix(".events").write_bytes(events)
        streamed, checked = json.loads(events.splitlines()[-1]), lines(mode, "check", "--schema", args.schema, saved)[0]
        streams += 1
        same += all(streamed.get(key) == checked.get(key) for key in ("verdict", "data", "faults"))
    print(mode, json.dumps({"streams": streams, "same as check": same}), flush=True)


out.mkdir(parents=True, exist_ok=True)
for mode in MODES:
    call(mode, "ask", "--schema", args.schema, "--sources", args.documents)
for mode in MODES:
    stream(mode)
for mode in MODES:
    call(mode, "retry", "--max-attempts", 1, "--max-calls", args.retries)
    report(mode)
