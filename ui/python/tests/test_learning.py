"""What seam learns from a store that Python wrote, and where that then applies."""

import os
import pickle
import random
from pathlib import Path

import pytest
from conftest import Invoice, listed, reply, seam

from seam_review import Parser, Store


def invoice(i, takes_net=False):
    net = random.Random(i).randrange(100, 900)
    source = f"Invoice A-{i}\nNet {net}.00\nTax {net // 5}.10\nTOTAL {net + net // 5}.10\n"
    return reply(f"A-{i}", f"{net}.00" if takes_net else f"{net + net // 5}.10"), source


def fill(store):
    for i in range(300):
        text, source = invoice(i, takes_net=i == 7)
        store.add(text, id=i, source=source)


@pytest.mark.parametrize(("learn", "held"), [(True, ["7"]), (False, [])])
def test_a_block_is_learned_from_as_a_whole(learn, held):
    with Store("seam.db", Invoice, learn=learn) as store:
        fill(store)
        store._batch.due = 0
        store.add("no JSON", id="last")
        assert [row["id"] for row in listed("state:open")] == ["last"]
    assert [row["id"] for row in listed("doubt:wrong-place")] == held


@pytest.mark.parametrize("schema", [Invoice, "bill.json"])
@pytest.mark.parametrize("keeps_table", [True, False])
def test_a_parser_and_its_pickle_apply_what_was_learned(schema, keeps_table):
    Path("bill.json").write_text('{"properties": {"number": {"type": "string"}, "total": {"type": "number"}}}')
    parser = Parser(schema)
    replies, sources = zip(invoice(1000), invoice(1001, takes_net=True), strict=True)

    def doubts_of(parser):
        return [[doubt.kind for doubt in result.doubts] for result in parser.judge_many(replies, sources=sources)]

    with Store("seam.db", schema) as store:
        fill(store)
    assert doubts_of(parser) == [[], []]
    seam("learn", "--yes")
    if not keeps_table:
        os.remove("seam.toml")
    assert doubts_of(parser) == [[], ["wrong-place"]]
    true, false = parser.judge_many(replies, sources=sources)
    assert true.risk < false.risk
    pickled = pickle.dumps(parser)
    os.remove("seam.reader")
    assert (doubts_of(parser), doubts_of(pickle.loads(pickled))) == ([[], []], [[], ["wrong-place"]])
