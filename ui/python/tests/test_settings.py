import pickle
import shutil
from pathlib import Path

import pytest
from conftest import Invoice, reply

from seam_review import Parser, SeamError

AMBIGUOUS = reply(total='"1,234"')


def test_a_change_applies_from_the_next_call(monkeypatch):
    config = Path("seam.toml").absolute()
    Path("below").mkdir()
    monkeypatch.chdir("below")
    parser = Parser(Invoice)
    assert parser.judge(AMBIGUOUS).verdict == "reject"
    config.write_text('[schemas."python:Invoice"]\nlocale = "en-US"\n')
    assert parser.parse(AMBIGUOUS).total == 1234
    config.write_text('[schemas."python:Invoice"]\nlocale = "de-DE"\n')
    assert str(parser.parse(AMBIGUOUS).total) == "1.234"
    config.write_text("lokale = 1\n")
    with pytest.raises(SeamError, match="lokale"):
        parser.judge(AMBIGUOUS)


def test_a_name_chooses_the_table(caplog):
    Path("other.toml").write_text('[schemas."python:Bill"]\nlocale = "en-US"\n[schemas."bill.json"]\nlocale = "de"\n')
    assert Parser(Invoice, config="other.toml").judge(AMBIGUOUS).verdict == "reject"
    assert "none apply to python:Invoice" in caplog.text
    assert Parser(Invoice, config="other.toml", name="python:Bill").parse(AMBIGUOUS).total == 1234
    assert Parser(Invoice, config="other.toml", name="bill.json").parse(AMBIGUOUS).total < 2


@pytest.mark.parametrize(("schema", "table"), [(Invoice, "python:Invoice"), ("schemas/bill.json", "schemas/bill.json")])
def test_a_pickle_carries_its_files(schema, table, tmp_path, monkeypatch):
    project, elsewhere = tmp_path / "project", tmp_path / "elsewhere"
    files = {
        project / "seam.toml": f"""
            [schemas."{table}"]
            locale = "en-US"
            [schemas."{table}".expect.in_list]
            numbers = {{ file = "lists/known.csv", match = {{ "/number" = "number" }} }}
            totals = {{ file = '{project / "known.jsonl"}', match = {{ "/total" = "total" }} }}""",
        project / "lists/known.csv": "number\nA-1\n",
        project / "known.jsonl": '{"total": 1234}\n',
        project / "schemas/bill.json": '{"properties": {"number": {"type": "string"}, "total": {"$ref": "amount.json"}}}',
        project / "schemas/amount.json": '{"type": "number"}',
        elsewhere / "seam.toml": "not even TOML",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    monkeypatch.chdir(project)
    parser = Parser(schema, off=["trailing-comma"])
    before = pickle.dumps(parser)
    Path("lists/known.csv").write_text("number\nA-1\nA-2\n")
    after = pickle.dumps(parser)
    monkeypatch.chdir(elsewhere)
    shutil.rmtree(project)

    replies = [AMBIGUOUS, reply("A-2", "1234"), reply(total="5"), reply(total="1234,")]
    assert [result.passed for result in pickle.loads(before).judge_many(replies)] == [True, False, False, False]
    again = pickle.loads(pickle.dumps(pickle.loads(after)))
    assert [result.passed for result in again.judge_many(replies)] == [True, True, False, False]


def test_a_pickle_with_no_settings_takes_none():
    pickled = pickle.dumps(Parser(Invoice))
    Path("seam.toml").write_text('locale = "en-US"\n')
    assert pickle.loads(pickled).judge(AMBIGUOUS).verdict == "reject"
