import dataclasses
import pickle
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import pytest
from conftest import Invoice, reply
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator

from seam_review import Doubted, Parser, Rejected, SeamError, parse

TOTAL = {"title": "Total", "type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}


def test_a_repair_has_its_value_and_corrections():
    result = Parser(Invoice).judge("Sure! {number: 'A-1', total: '$1,234.50', issued: '14 Aug 2026',}")
    assert (result.verdict, result.passed) == ("repair", True)
    assert result.value == Invoice(number="A-1", total=Decimal("1234.50"), issued=date(2026, 8, 14))
    assert result.data == {"number": "A-1", "total": Decimal("1234.50"), "issued": "2026-08-14"}
    assert "trailing-comma" in [correction.rule for correction in result.corrections]


def test_a_reject_says_why_and_survives_pickling():
    with pytest.raises(Rejected, match="/total") as raised:
        parse(reply(total='"1,234"'), Invoice)
    result = pickle.loads(pickle.dumps(raised.value)).result
    assert (result.value, result.data, result.faults[0].kind) == (None, None, "ambiguous-amount")
    assert {suggestion.data["total"] for suggestion in result.suggestions} == {1234, Decimal("1.234")}
    assert parse(reply(total='"1,234"'), Invoice, locale="en-US").total == 1234


def test_a_doubt_keeps_its_value():
    Path("seam.toml").write_text('[schemas."python:Invoice".expect]\nin_source = ["/total"]\n')
    assert parse(reply(), Invoice, source="Total 12.50").number == "A-1"
    with pytest.raises(Doubted, match="/total") as raised:
        parse(reply(), Invoice, source="Total 21.50")
    result = raised.value.result
    assert (result.value.total, result.doubts[0].kind) == (Decimal("12.50"), "not-in-source")
    assert result.doubts[0].choices == (Decimal("21.50"),)


def test_a_source_may_be_a_file():
    Path("seam.toml").write_text('[schemas."python:Invoice".expect]\nin_source = ["/total"]\n')
    Path("a.html").write_text("<p>Total <b>12.50</b></p>")
    results = Parser(Invoice).judge_many([reply()] * 3, sources=[Path("a.html"), Path("gone.pdf"), "a.pdf"])
    assert [[doubt.kind for doubt in result.doubts] for result in results] == [[], ["no-source"], ["no-source"]]
    assert results[0].source.strip() == "Total 12.50"
    assert Parser(Invoice, locale="de").judge(reply(), source="a.pdf").doubts[0].kind == "no-source"


def test_a_stop_reason_counts():
    unclosed = '{"total": 12, "number": "A-1"'
    results = Parser(Invoice).judge_many([unclosed] * 3, finish_reasons=["stop", "length", None])
    assert [result.verdict for result in results] == ["repair", "reject", "reject"]


def test_a_validators_failure_is_a_reject():
    class Order(BaseModel):
        invoices: list[Invoice | int]

    result = Parser(Order).judge(f'{{"invoices": [1, {reply(total="-1")}]}}')
    assert (result.verdict, result.value, result.data) == ("reject", None, None)
    assert (result.faults[0].kind, result.faults[0].path) == ("validator", "/invoices/1/total")
    assert result.partial["invoices"][1]["total"] == -1


def test_a_dataclass_runs_its_own_check():
    @dataclasses.dataclass
    class Span:
        start: date
        end: date

        def __post_init__(self):
            if self.end < self.start:
                raise ValueError("it ends first")

    assert parse("{start: '2026-01-01', end: '2 Jan 2026'}", Span) == Span(date(2026, 1, 1), date(2026, 1, 2))
    with pytest.raises(Rejected, match="it ends first"):
        parse("{start: '2026-01-02', end: '2026-01-01'}", Span)


@pytest.mark.parametrize("digits", ["12.50", "0.1", "12345678901234567890.123456789", "1" + "0" * 30, "1E+400", "0.0000001"])
def test_decimals_stay_exact(digits):
    class Nested(BaseModel):
        model_config = ConfigDict(strict=True)
        day: date
        amounts: dict[str, list[Decimal | str | None]]
        rate: float

    nested = parse(f'{{"day": "2026-01-01", "amounts": {{"a": [{digits}]}}, "rate": 0.50}}', Nested)
    assert (type(nested.rate), nested.rate) == (float, 0.5)
    for got in nested.amounts["a"][0], parse(reply(total=digits), Invoice).total, parse(reply(total=digits), TOTAL)["total"]:
        assert Decimal(got).as_tuple() == Decimal(digits).as_tuple()


def test_a_class_takes_what_pydantic_would():
    class Visit(BaseModel):
        at: datetime
        opens: time
        sent: AwareDatetime | None = None
        fee: Annotated[Decimal, Field(gt=0, alias="Fee")] = Decimal(1)
        most: float = float("inf")

    visit = parse('{"at": "2026-08-14T10:00:00", "opens": "09:30", "Fee": 2}', Visit)
    assert (visit.at, visit.opens, visit.fee) == (datetime(2026, 8, 14, 10), time(9, 30), 2)
    assert parse('{"at": "2026-08-14T10:00:00Z", "opens": "09:30"}', Visit).at.tzinfo
    for member, kind in ('"sent": "2026-08-14T10:00:00"', "format"), ('"Fee": 0', "range"):
        assert Parser(Visit).judge(f'{{"at": "2026-08-14T10:00:00", "opens": "09:30", {member}}}').faults[0].kind == kind


def test_every_kind_of_schema():
    Path("total.json").write_text('{"required": ["total"], "properties": {"total": {"type": "integer"}}}')
    for schema in TOTAL, "total.json", Path("total.json"):
        assert parse('{"total": "3"}', schema) == {"total": 3}
    assert parse("{'title': 'Blank', 'category': 'Bug', 'priority': '4'}", "ticket")["priority"] == 4
    assert parse(f"[{reply()}]", list[Invoice])[0].number == "A-1"
    assert parse("null", Invoice | None) is None


def test_a_value_that_a_library_has_made_is_judged_as_it_is():
    made = Invoice(number="A-1", total=Decimal("12.50"))
    assert parse(made, Invoice) == parse(made.model_dump(), Invoice) == made


def test_odd_replies_get_one_result_each_in_order():
    odd = [None, "", "\n\n", "\ud83d", b"\xff", "\x00", '{"done": false}', [], {}, {"choices": []}, "x" * (17 << 20)]
    replies = [one for i, bad in enumerate(odd) for one in (bad, reply(f"\\t\u2028{i}").encode())]
    results = Parser(Invoice).judge_many(iter(replies))
    assert [result.verdict for result in results] == ["reject", "accept"] * len(odd)
    assert [result.value.number for result in results[1::2]] == [f"\t\u2028{i}" for i in range(len(odd))]
    assert [Parser(Invoice).judge(bad).verdict for bad in odd] == ["reject"] * len(odd)


def test_many_batches_keep_their_order():
    results = Parser(Invoice).judge_many(reply(f"{i} " + "x" * 500) for i in range(5000))
    assert [int(result.value.number.split()[0]) for result in results] == list(range(5000))
    assert Parser(Invoice).judge_many([]) == []


def test_a_validator_may_call_seam_or_crash():
    class Envelope(BaseModel):
        body: Any

        @field_validator("body")
        @classmethod
        def opened(cls, body):
            return 1 / body if isinstance(body, int) else parse(body, Envelope)

    parser, nested = Parser(Envelope), {"body": 2}
    for _ in range(6):
        nested = {"body": nested}
    assert parser.judge(nested).passed
    with pytest.raises(ZeroDivisionError):
        parser.judge_many([{"body": 0}] + [{"body": 1}] * 1000)
    assert parser.parse({"body": 4}).body == 0.25


def test_mistakes_are_named():
    with pytest.raises(SeamError, match="enum"):
        parse("1", {"enum": []})
    with pytest.raises(SeamError, match="no-such-rule"):
        parse("1", Invoice, off=["no-such-rule"])
    with pytest.raises(TypeError, match="lokale"):
        Parser(Invoice, lokale="de")
    with pytest.raises(TypeError, match="not object"):
        parse(object(), Invoice)
    with pytest.raises(TypeError, match="list"):
        Parser(Invoice).judge_many(reply())
    with pytest.raises(ValueError, match="shorter"):
        Parser(Invoice).judge_many([reply()] * 2, sources=["one"])
