import json
import multiprocessing
import os
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from conftest import Invoice, listed, reply, seam, seam_processes, wait_until
from pydantic import BaseModel

from seam_review import Rejected, SeamError, Store, _store

PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 100] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 53>> stream
BT /F 12 Tf 20 50 Td (Invoice A-1, total 12.50) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""


def numbers(where=""):
    return [invoice.number for invoice in Store("seam.db", Invoice).approved(where)]


def test_records_come_back_exact_with_their_ids():
    columns = {"team": "north", "data": {"done": False, "data": 1}}
    with Store("seam.db", Invoice) as store:
        assert list(store.approved()) == []
        store.add(reply(total="12345678901234567890.10"), id=7, model="small", columns=columns)
        store.add("no JSON", id="bad")
    [record] = Store("seam.db", Invoice).records("model:small")
    assert (record.id, record.approved_by, record.columns) == ("7", "engine", columns)
    assert str(record.value.total) == "12345678901234567890.10"
    assert [row["id"] for row in listed("schema:Invoice state:open")] == ["bad"]


def test_a_document_is_read_when_it_is_added():
    Path("seam.toml").write_text('[schemas."python:Invoice".expect]\nin_source = ["/total"]\n')
    Path("inv-1.pdf").write_bytes(PDF)
    with Store("seam.db", Invoice) as store:
        store.add(reply(), id="inv-1", source=Path("inv-1.pdf"))
        os.remove("inv-1.pdf")
        store.add(reply("A-2"), id="inv-2", source=Path("inv-2.pdf"))
    assert numbers() == ["A-1"]
    assert json.loads(seam("export"))["source_file"] == "inv-1.pdf"
    assert [row["id"] for row in listed("doubt:no-source")] == ["inv-2"]


def test_what_a_validator_refuses_is_a_reject_until_it_is_mended():
    with Store("seam.db", Invoice) as store:
        store.add('{"total": -5, "number": "A-1"', id="a", finish_reason="stop")
    seam("recheck", "--locale", "en-US")
    assert [row["verdict"] for row in listed("fault:validator")] == ["reject"]
    assert listed("fault:cut-off") == []
    assert "/total: Value error, a total is never negative" in seam("show", "1")
    seam("approve", "1")
    seam("set", "--where", "state:open", "/number", '"A-2"')
    assert numbers() == []
    seam("set", "1", "", reply(total="5"))
    assert [invoice.total for invoice in store.approved()] == [Decimal(5)]


def test_an_approved_value_that_the_class_refuses_is_named():
    with Store("seam.db", Invoice) as store:
        store.add(reply("A-1"), id="a")
        store.add(reply("A-2"), id="b")
    seam("set", "1", "/total", "-5")
    seam("approve", "1")
    with pytest.raises(Rejected, match=r"record 1 .*never negative"):
        numbers()
    assert numbers("-record:1") == ["A-2"]


def test_each_choice_is_validated_by_itself():
    choices = [{"index": i, "finish_reason": "stop", "message": {"content": reply(total=n)}} for i, n in enumerate([3, -3])]
    Store("seam.db", Invoice).add({"object": "chat.completion", "choices": choices}, id="a")
    assert [row["verdict"] for row in listed()] == ["accept", "reject"]


def test_classes_share_a_store_and_a_file_can_lend_its_name():
    class Note(BaseModel):
        text: str

    Store("seam.db", Invoice).add(reply(), id="a")
    Store("seam.db", Note).add('{"text": "hello"}', id="a")
    Path("bill.json").write_text('{"required": ["number"], "properties": {"number": {}, "total": {}}}')
    Path("bills.jsonl").write_text(json.dumps({"id": "b", "response": reply("B-1")}))
    seam("load", "--schema", "bill.json", "bills.jsonl")
    assert numbers() == ["A-1"]
    assert list(Store("seam.db", Note).approved()) == [Note(text="hello")]
    assert [bill.number for bill in Store("seam.db", Invoice, name="bill.json").approved()] == ["B-1"]


def test_a_second_run_is_loaded_and_doubles_nothing():
    for rerun in False, True:
        with Store("seam.db", Invoice, rerun=rerun) as store:
            for i in range(30):
                store.add(reply(f"A-{i}"), id=i)
    assert (len(listed()), len(numbers())) == (60, 30)


def test_a_block_that_raises_keeps_its_records_and_leaves_nothing_else(monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", os.path.abspath("scratch"))

    def add_and_fail():
        with Store("seam.db", Invoice) as store:
            store.add(reply())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_and_fail()
    assert numbers() == ["A-1"]
    with pytest.raises(SeamError), Store("no/such/folder/seam.db", Invoice):
        pytest.fail("the block began")
    assert os.listdir("scratch") == []


def test_a_long_block_loads_as_it_goes_into_one_batch(monkeypatch):
    monkeypatch.setattr(_store, "_LOAD_INTERVAL", 0)
    monkeypatch.setattr(_store, "_REST_PER_LOAD", 0)
    with Store("seam.db", Invoice) as store:
        for i in range(3):
            store.add(reply(f"A-{i}"))
            assert len(listed("batch:1")) == i + 1


def test_a_failed_load_can_be_tried_again():
    store = Store("seam.db", Invoice)

    def add_and_break_the_settings():
        with store:
            store.add(reply())
            Path("seam.toml").write_text("broken")

    with pytest.raises(SeamError, match="flush"):
        add_and_break_the_settings()
    os.remove("seam.toml")
    store.flush()
    assert numbers() == ["A-1"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_threads_and_forks_add_each_reply_once():
    def add_some(first):
        for i in range(first, first + 50):
            store.add(reply(f"A-{i}"), id=i)

    with Store("seam.db", Invoice) as store:
        children = [multiprocessing.get_context("fork").Process(target=add_some, args=[first]) for first in (0, 50)]
        for child in children:
            child.start()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(add_some, range(100, 300, 50)))
        for child in children:
            child.join()
    assert sorted(numbers()) == sorted(f"A-{i}" for i in range(300))


def test_a_load_that_is_killed_midway_is_finished(monkeypatch):
    monkeypatch.setattr(_store, "_LOAD_INTERVAL", float("inf"))
    count, killed = 12_000, []

    def kill_after_a_commit(size):
        wait_until(lambda: os.path.getsize("seam.db") > size)
        for process in seam_processes():
            killed.append(process.cmdline()[1])
            process.kill()

    with Store("seam.db", Invoice) as store:
        for i in range(count):
            store.add(reply(f"A-{i}"), id=i, source=f"{i} " * 200)
        killer = threading.Thread(target=kill_after_a_commit, args=[os.path.getsize("seam.db")])
        killer.start()
    killer.join()
    assert "load" in killed
    assert len(listed()) == count
    assert numbers() == [f"A-{i}" for i in range(count)]
