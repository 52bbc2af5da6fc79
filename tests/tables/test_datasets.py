"""Files as people save them, and files for their spreadsheets."""

import csv
import io
import json
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from reflection import tables
from reflection.errors import BadInput
from reflection.lab import datasets
from reflection.lab.experiments.samples import SAMPLES
from reflection.tables import Columns, guess_columns, read_table, spreadsheets

ROWS = [["Café, or tea; which?", "007"], ['Say "hi"\ntwice', "NA"], ["How much?", "1,5"]]
HEADER = ["question", "expected"]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
quick = settings(derandomize=True, deadline=None, max_examples=60)


def written(*rows, encoding="utf-8", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode(encoding)


def workbook(*rows, formats=()):
    book, out = Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    for cell, form in formats:
        sheet[cell].number_format = form
    book.save(out)
    return out.getvalue()


def pairs(data, name):
    table = read_table(data, name)
    return [[row.question, row.expected] for row in datasets.questions(table, guess_columns(table), name)]


FILES = {
    "clean.csv": written(HEADER, *ROWS),
    "semicolons.csv": written(HEADER, *ROWS, delimiter=";", encoding="cp1252"),
    "bom.csv": written([" QUESTION ", "Expected_Answer"], *ROWS, encoding="utf-8-sig"),
    "hint.csv": b"sep=;\r\n" + written(["Prompt", "Answer"], *ROWS, delimiter=";"),
    "title.csv": written(
        ["Questions", ""], ["Made in May, by Ann"], [], ["input", "reference"], ["", ""], *ROWS, []
    ),
    "margins.csv": written(*(["", *row, ""] for row in (HEADER, *ROWS))),
    "joined.csv": written(HEADER, ROWS[0], HEADER, *ROWS[1:]),
    "fenced.csv": b"```csv\n" + written(HEADER, *ROWS) + b"```\n",
    "tabs.tsv": written(HEADER, *ROWS, delimiter="\t"),
    "unicode text.txt": written(HEADER, *ROWS, delimiter="\t", encoding="utf-16"),
    "book.xlsx": workbook(["A title"], [], HEADER, *ROWS),
    "misnamed.csv": workbook(HEADER, *ROWS),
    "list.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}).encode(),
    "columns.json": json.dumps({name: [record[name] for record in RECORDS] for name in HEADER}).encode(),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)).replace("question", "Question", 1).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert pairs(FILES[name], name) == ROWS


@pytest.mark.parametrize(
    ("name", "data", "rows"),
    [
        ("a.txt", b'One, two?\n\n"Three" or four?\r\n', [["One, two?", None], ['"Three" or four?', None]]),
        ("a.csv", b'Question\nOne, two?\n"Three\nfour"', [["One, two?", None], ["Three\nfour", None]]),
        ("a.csv", b"question;;\nOne, two?;;\n", [["One, two?", None]]),
        ("a.tsv", b'question\tanswer\n"Hi" means?\t5"\n', [['"Hi" means?', '5"']]),
        ("a.csv", "질문,정답\n수도는 어디입니까?,서울\n".encode("cp949"), [["수도는 어디입니까?", "서울"]]),
        (
            "a.json",
            b'[{"prompt": "Cost?", "answer": 1.50}, {"prompt": "None?", "answer": 0}]',
            [["Cost?", "1.50"], ["None?", "0"]],
        ),
        ("a.json", b'["One?", "Two?"]', [["One?", None], ["Two?", None]]),
    ],
)
def test_other_shapes(name, data, rows):
    assert pairs(data, name) == rows


def test_a_workbooks_values_read_as_shown():
    values = [7, 12.0, 0.1 + 0.2, 0.25, datetime(2024, 2, 1)]
    data = workbook(HEADER, *(["?", value] for value in values), formats=[("B2", "000"), ("B5", "0%")])
    assert [expected for _, expected in pairs(data, "a.xlsx")] == ["007", "12", "0.3", "25%", "2024-02-01"]


def test_a_rounded_cell_expects_what_it_shows_or_what_it_holds():
    data = workbook(HEADER, ["?", 10 / 3], ["?", 1234.5], formats=[("B2", "0.00"), ("B3", '"$"#,##0')])
    table = read_table(data, "a.xlsx")
    rows = datasets.questions(table, guess_columns(table), "a.xlsx")
    assert [row.answers for row in rows] == [("3.33", "3.33333333333333"), ("1235", "1234.5")]


def test_a_formula_with_no_saved_value_is_named():
    assert (
        "1 formula with no saved value (“B2”)"
        in read_table(workbook(HEADER, ["?", "=1+1"]), "a.xlsx").notes[0]
    )


@pytest.mark.parametrize(
    ("name", "text", "columns", "count"),
    [
        ("a.csv", "Text,Type\nIt broke,complaint\nHow do I pay,question\nThanks,praise", ["Text", "Type"], 3),
        ("a.csv", "Text,From,To\nHi,a,b\nPay,input,output\nBye,input,c", ["Text", "From", "To"], 3),
        ("a.csv", "Text,Type\nIt broke,complaint\n,question\nThanks,praise", ["Text", "Type"], 3),
        ("a.csv", "Author,Ann\nDate,May\n\nquestion,topic\nWhy?,a", ["question", "topic"], 1),
        ("a.csv", "Text,Type\nBad,complaint\n\nPay,question\nThanks,praise", ["Text", "Type"], 3),
        ("a.csv", "Support,May 2025\nquestion,owner\nWhy?,Ann", ["question", "owner"], 1),
        ("a.csv", "Title\nSubtitle\nquestion\nWhy?", ["question"], 1),
        ("a.txt", "Compare these\ninput, output\nWhy?", ["question"], 3),
        ("a.txt", "Name a colour\nInput\nName a fruit", ["question"], 3),
        ("a.txt", "Name a colour\n\nPrompt\n\nName a fruit", ["question"], 3),
        ("a.csv", "Why?\nTask\nHow?", ["question"], 3),
        ("a.txt", "May's list\n\nQuestions\nWhy?", ["Questions"], 1),
    ],
)
def test_only_a_title_may_stand_above_the_header(name, text, columns, count):
    table = read_table(text.encode(), name)
    assert (table.columns, len(table.rows), bool(table.notes)) == (columns, count, count == 1)


def test_the_data_sheet_is_found_and_the_others_are_named(cli, tmp_path):
    book = Workbook()
    sheets = {
        "Legend": [["Column", "Meaning"], ["question", "What is asked"], ["expected", "What is right"]],
        "Key": [["question", "What is asked"], ["expected", "What is right"], ["id", "Its number"]],
        "May": [HEADER, *ROWS],
        "June": [HEADER, ["Why?", "So"]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    _, out, err = cli("dataset", "a.xlsx")
    assert list(map(json.loads, out.splitlines())) == RECORDS
    assert "In the sheet “May”, “question” is the question" in err and "“Legend”, “Key”, “June”" in err
    assert "Why?" in cli("dataset", "a.xlsx", "--sheet", "june")[1]
    assert "choose from “Legend”" in cli("dataset", "a.xlsx", "--sheet", "July")[2]


def test_the_encoding_is_named_and_can_be_set(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("question\nCzy mogę zwrócić?".encode("cp1250"))
    _, out, err = cli("dataset", "a.csv", "--encoding", "cp1252")
    assert "mogê" in out and "read as cp1252" in err
    assert "mogę zwrócić" in cli("dataset", "a.csv", "--encoding", "cp1250")[1]
    assert "is not in utf-8" in cli("dataset", "a.csv", "--encoding", "utf-8")[2]


@pytest.mark.parametrize(("cells", "label"), [("good bad", "rating"), ("1 0", "rating"), ("1 5", None)])
def test_stars_are_not_labels(cells, label):
    data = written(["question", "rating"], *(["?", cell] for cell in cells.split()))
    assert guess_columns(read_table(data, "a.csv")).label == label


def test_an_answer_column_is_the_draft_and_the_expected_one_only_if_there_is_no_other():
    assert guess_columns(read_table(b"id,input,answer\n1,a,b", "a.csv")) == Columns(
        "input", "answer", draft="answer"
    )
    both = guess_columns(read_table(b"question,answer,reference,label\na,b,c,good", "a.csv"))
    assert both == Columns("question", "reference", draft="answer", label="label")


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.csv", b"question,expected\nOne, two?,3\n", "Line 2 of a.csv has 3 cells"),
        ("a.csv", b'question,expected\nOne?,1\n"Two?,2\nThree?,3\n', "on line 3 of a.csv is not closed"),
        ("a.csv", b"prompt,input\na,b\n", "more than one question column"),
        ("a.csv", b"question,expected,Expected\na,b,c\n", "--expected-column"),
        ("a.csv", b"text,result\na,b\n", "no column named question"),
        ("a.csv", b"expected\n1\n2\n", "no column named question"),
        ("a.csv", b"question,expected\n", "has no rows"),
        ("a.jsonl", b'{"question": "a"}\n{"question": }\n', "not valid JSON at line 2"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.xlsx", FILES["book.xlsx"][:900], "not a workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "old or password-protected"),
        ("a.json", json.dumps(["?"] * (tables.MAX_ROWS + 1)).encode(), "more than 100,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_command_names_the_cause(cli, tmp_path, name, data, said):
    (tmp_path / name).write_bytes(data)
    status, out, err = cli("dataset", name)
    assert (status, out) == (2, "")
    assert said in err


def test_rows_of_text_are_limited_too():
    with pytest.raises(BadInput, match="more than 2 rows"):
        tables.read_data(written(HEADER, *ROWS), "a.csv", max_rows=2, max_columns=2)


def test_the_command_prints_rows_and_takes_a_choice_of_column(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes(written(["text", "result"], *ROWS, ["", "8"]))
    _, out, err = cli("dataset", "a.csv", "--question-column", "TEXT", "--expected-column", "result")
    assert list(map(json.loads, out.splitlines())) == RECORDS
    assert "no question: 1" in err


@pytest.mark.parametrize("path", SAMPLES.values(), ids=SAMPLES)
def test_the_samples_can_be_graded(path):
    table = tables.read_path(path)
    rows = datasets.questions(table, guess_columns(table), path.name)
    assert len(rows) >= 12 and all(row.expected or row.own_checks() for row in rows)


cells = st.text('ab1 ,;\t|"\né한', min_size=1).map(str.strip).filter(bool)


@quick
@given(st.lists(st.tuples(cells, cells).map(list), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(rows, separator):
    assert pairs(written(HEADER, *rows, delimiter=separator), "a.csv") == rows


@quick
@given(st.lists(st.sampled_from([*HEADER, *',;\t\n"[]{}:1 `', "null"])), st.sampled_from(tables.SUFFIXES))
def test_any_text_is_read_or_refused(parts, suffix):
    with suppress(BadInput):
        table = read_table("".join(parts).encode(), f"a.{suffix}")
        assert all(list(row) == table.columns for row in table.rows)


def test_exports_keep_values_and_run_no_formula():
    values = ["007", "-5", "서울", "=1+1", " @SUM(A1)", "-2+3"]
    rows = [{"question": value, "=n": 2} for value in values]
    text = spreadsheets.to_csv(["question", "=n"], rows)
    assert text.startswith(b'\xef\xbb\xbf"question","\'=n"')
    assert [row["question"] for row in read_table(text, "a.csv").rows] == [
        *values[:3],
        *(f"'{v}" for v in values[3:]),
    ]
    sheet = load_workbook(io.BytesIO(spreadsheets.to_xlsx(["question", "=n"], rows))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(value, "s") for value in values]
    assert list(map(json.loads, spreadsheets.to_jsonl(rows).splitlines())) == rows
