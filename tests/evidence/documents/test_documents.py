import io
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection import reflect
from reflection.core.events import Noted
from reflection.errors import BadInput, NotFound
from reflection.evidence.documents import extract, passages
from reflection.evidence.documents.index import Library
from reflection.service.knowledge import collections, file_refs
from reflection.service.knowledge.collections import add_files, gather, open_collection, open_library
from reflection.store import knowledge as stored
from reflection.store.database import database
from reflection.text.words import words
from tests.support.sample_files import pdf, word

POLICY = b"# Shop\n\n## Returns\n\nWe accept returns for 14 days.\n\n## Delivery\n\nParcels cost $1,250.50.\n"
ROWS = [["Item", "Days", "Fee"], ["Headphones", "14", "$5"]]
ROW = "Item: Headphones; Days: 14; Fee: $5"


def read(name, data):
    return extract.passages_of(name, extract.extract(name, data, lambda share: None)[0])


def texts(name, data):
    return [passage.text for passage in read(name, data)]


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


# An encoding; three sections; a question that each answers; a question that none does.
SCRIPTS = {
    "English": (
        "cp1252",
        [
            "Returns are accepted for 14 days.",
            "The café’s parcels ship free.",
            "The WH-1000XM5 has a warranty.",
        ],
        ["returning something", "cafe shipping", "Is the XM5 covered?"],
        "What is the weather?",
    ),
    "Chinese": (
        "gbk",
        ["已拆封的耳机可在十四天内退货。", "订单满九十九元免运费。", "小猫用品保修两年。"],
        ["耳机可以退货吗？", "运费是多少", "猫"],
        "老师的名字",
    ),
    "Japanese": (
        "shift_jis",
        [
            "ワイヤレスヘッドホンは14日以内に返品できます。",
            "五千円以上で送料は無料です。",
            "保証期間は二年です。",
        ],
        ["ﾍｯﾄﾞﾎﾝについて", "送料はいくらですか", "保証はありますか"],
        "天気はどうですか",
    ),
    "Korean": (
        "cp949",
        ["헤드폰은 14일 이내에 환불이 가능합니다.", "무료배송은 오만원부터입니다.", "책은 교환만 됩니다."],
        ["헤드폰을 환불하고 싶어요", "배송비가 얼마인가요", "책을 샀어요"],
        "날씨가 좋습니다",
    ),
    "Thai": (
        "tis-620",
        ["หูฟังสามารถคืนสินค้าได้ภายในสิบสี่วัน", "จัดส่งฟรีเมื่อซื้อครบห้าร้อยบาท", "เครื่องกรองน้ำรับประกันสองปี"],
        ["คืนหูฟังได้ไหม", "ค่าจัดส่งเท่าไร", "น้ำ"],
        "อากาศร้อนไหม",
    ),
}


def test_search_finds_the_right_passage_in_each_script_and_encoding():
    for script, (national, sections, questions, unrelated) in SCRIPTS.items():
        for encoding in (national, "utf-16"):
            files = [(f"{at}.txt", text.encode(encoding)) for at, text in enumerate(sections)]
            assert add_files(f"{script} in {encoding}", files) == []
            library = open_collection(f"{script} in {encoding}")
            assert [library.search(question)[0].text for question in questions] == sections
            assert library.search(unrelated) == []


def test_search_limits_and_empty_cases():
    library = Library(read("a.md", POLICY))
    assert [found.number for found in library.search("parcel cost 1250.50 days")] == [2, 1]
    assert len(library.search("parcel days", limit=1)) == 1
    assert library.search("") == library.search("the ?") == Library().search("days") == []
    assert Library(read("a.txt", b"?!")).search("days") == []


def test_threads_can_read_and_search_at_once():
    def work(number):
        return Library(read("a.pdf", pdf([f"Returns take {number} days."] * 5))).search("returning")[0].text

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == [f"Returns take {number} days." for number in range(12)]


def test_headings_stay_with_their_text_and_rows_name_their_columns():
    assert texts("a.md", POLICY) == [
        "Shop › Returns\nWe accept returns for 14 days.",
        "Delivery\nParcels cost $1,250.50.",
    ]
    table = b"# Fees\nQuote <order number>.\n\n|Item|Days|Fee|\n|-|-|-|\n|Headphones|14|$5|"
    assert texts("a.md", table) == [f"Fees\nQuote <order number>.\n{ROW}"]
    assert texts("a.docx", word("Fees", "See below.", ROWS)) == [f"Fees\nSee below.\n{ROW}"]
    page = """<?xml version="1.0" encoding="utf-8"?><title>x</title><script>no()</script><nav>Home</nav>
        <h1>Fees</h1><p>S<b>ee</b> <!-- no -->below.<ul><li><p>café</ul>
        <table><tr><th>Item<th>Days<th>Fee<tr><td>Headphones<td>14<td>$5</table>End"""
    assert texts("a.html", page.encode()) == [f"Fees\nSee below.\n- café\n{ROW}\nEnd"]


def test_a_pdf_is_cited_by_page_and_its_lines_are_joined():
    first = "Returns\nOpened headphones may be sent back within\n14 days of deliv-\nery."
    found = read("a.pdf", pdf([first, "", "Parcels ship free."], user_password="", owner_password="no edits"))
    assert [(one.citation, one.text) for one in found] == [
        (
            "a.pdf, page 1, passage 1",
            "Returns\nOpened headphones may be sent back within 14 days of delivery.",
        ),
        ("a.pdf, page 3, passage 2", "Returns\nParcels ship free."),
    ]


def test_a_heading_after_a_full_line_starts_its_own_passage():
    sections = ["Returns\nOpened headphones may be sent back within 14 days.", "Delivery\nParcels ship free."]
    assert texts("a.pdf", pdf(["\n".join(sections)])) == sections


@pytest.mark.parametrize(
    "sentence", ["Opened headphones come back within two weeks. ", "耳机可以在十四天内退货。"]
)
def test_long_text_is_cut_between_sentences(sentence):
    found = texts("a.md", f"# Returns\n{sentence * 100}".encode())
    assert all(text.startswith("Returns\n") and text.endswith(sentence.strip()) for text in found)
    assert all(40 <= len(words(text)) <= 120 for text in found)
    assert "".join(found).count(sentence.strip()) == 100


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.lists(
        st.tuples(st.text("ab .\n退。ก", max_size=30), st.sampled_from([1, 3, 90]), st.integers(0, 3)),
        max_size=6,
    )
)
def test_splitting_loses_nothing_and_keeps_passages_short(parts):
    blocks = [passages.Block(text * times, level) for text, times, level in parts]
    found = [text for _, text in passages.split(blocks)]
    kept = iter("".join(found))
    assert all(char in kept for block in blocks for char in "".join(block.text.split()))
    assert all(0 < len(text) < 2000 for text in found)


BAD = {
    "scan.pdf": (lambda: pdf(["", ""]), "scanned"),
    "locked.pdf": (lambda: pdf(["Secret."], user_password="x"), "encrypted"),
    "cut.pdf": (lambda: pdf(["Words."])[:200], "damaged"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "cut.docx": (lambda: word("A", "b")[:900], "damaged"),
    "other.docx": (lambda: zipped("a.txt", "words"), "damaged"),
    "xml.docx": (lambda: zipped("word/document.xml", "<a>"), "damaged"),
    "bomb.docx": (lambda: zipped("word/document.xml", bytes(51 * 2**20)), "limit of 50 MB"),
    "huge.txt": (lambda: bytes(extract.MAX_BYTES + 1), "limit of 50 MB"),
    "long.txt": (lambda: b"a" * (extract.MAX_CHARACTERS + 1), "limit of 20,000,000 characters"),
    "deep.html": (lambda: b"Start" + b"<div>" * 5000 + b"End", "nested"),
    "photo.png": (lambda: b"\x89PNG", "not a supported kind"),
    "binary.txt": (lambda: bytes(range(256)), "not a text file"),
    "binary.csv": (lambda: bytes(range(256)), "not a text file"),
    "fake.db": (lambda: b"words", "not a SQLite database"),
    "empty.md": (lambda: b"", "is empty"),
    "blank.html": (lambda: b"<script>a()</script>", "has no text"),
    "blank.md": (lambda: b" \n", "has no text"),
}


def test_a_bad_file_is_named_and_the_others_load():
    files = [(name, make()) for name, (make, _) in BAD.items()]
    problems = add_files("Shop", [*files, ("policy.md", POLICY)])
    for (name, (_, cause)), problem in zip(BAD.items(), problems, strict=True):
        assert problem.startswith(name) and cause in problem
    assert [entry.name for entry in collections.list_files("Shop")] == ["policy.md"]


def test_limits_on_pages_and_files(monkeypatch):
    monkeypatch.setattr("reflection.evidence.documents.formats.pdf.MAX_PAGES", 2)
    monkeypatch.setattr(file_refs, "MAX_FILES", 1)
    pages, files = add_files("Shop", [("a.pdf", pdf(["A."] * 3)), ("b.txt", b"b"), ("c.txt", b"c")])
    assert "a.pdf has 3 pages, over the limit of 2" in pages and "c.txt is over the limit of 1" in files


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "shop"
    (folder / "more").mkdir(parents=True)
    (folder / "more/policy.md").write_bytes(POLICY)
    (folder / "sales.csv").write_bytes(b"item,sold\nheadphones,3\n")
    (folder / "broken.pdf").write_bytes(b"%PDF")
    (folder / ".hidden.md").write_bytes(b"private")
    return folder


def test_a_folder_is_gathered_without_a_database(folder, home):
    os.mkfifo(folder / "pipe.txt")
    gathered = gather([str(folder), str(folder / "more/policy.md")], paths=True, store=False)
    assert [file.name for file in gathered.files] == ["sales.csv", "more/policy.md"]
    assert [problem.split()[0] for problem in gathered.problems] == ["broken.pdf", "pipe.txt"]
    library = open_library(gathered.files)
    assert library is open_library(list(gathered.files))
    assert library.data_files == [("sales.csv", b"item,sold\nheadphones,3\n")]
    assert len(library.passages) == 2 and library.search("headphones") == []
    assert not (home / "reflection.db").exists()


def test_what_is_missing_or_useless_is_refused_with_its_cause(folder):
    with pytest.raises(NotFound, match="no file, folder or collection named “nope” or “”"):
        gather([str(folder), "nope", ""], paths=True, store=True)
    with pytest.raises(NotFound, match="no collection named"):
        gather([str(folder)], paths=False, store=True)
    collections.create_collection("Bare")
    with pytest.raises(BadInput, match=r"broken\.pdf is damaged.*“Bare” is empty"):
        gather([str(folder / "broken.pdf"), "Bare"], paths=True, store=True)
    for name in (" ", "x" * 81, "a\0", "example:x"):
        with pytest.raises(BadInput, match=r"(?i)name"):
            collections.create_collection(name)


def test_an_example_reference_stays_among_the_examples(folder, monkeypatch):
    monkeypatch.setattr(file_refs, "_EXAMPLES", folder.resolve())
    Path("outside.md").write_bytes(POLICY)
    assert gather(["example:more/policy.md"], paths=False, store=False).files[0].name == "policy.md"
    for ref in ("example:../outside.md", f"example:{Path('outside.md').resolve()}", "example:", "example:\0"):
        with pytest.raises(NotFound, match="no example file"):
            gather([ref], paths=True, store=False)


def test_an_unchanged_file_is_not_read_again(monkeypatch):
    Path("a.txt").write_text("Only this test has these words.")
    first = gather(["a.txt"], paths=True, store=True)
    with monkeypatch.context() as patch:
        patch.delattr(extract, "extract")
        assert gather(["a.txt"], paths=True, store=True) == first
    Path("a.txt").write_text("Now it has changed.")
    assert gather(["a.txt"], paths=True, store=True) != first


def test_a_runs_files_outlive_their_collection_in_another_process(endpoint):
    add_files("Shop", [("policy.md", POLICY)])
    (file,) = reflect("Returns?", docs=["Shop"], max_iterations=1).started.files
    add_files("Shop", [("policy.md", b"Returns take 30 days.")])
    assert open_collection("Shop").search("returns")[0].text == "Returns take 30 days."
    (unused,) = collections.list_files("Shop")
    collections.delete_collection("Shop")
    assert collections.collection_names() == [] and stored.load(database(), unused.digest) is None
    code = f"from reflection.service.knowledge.collections import *; print(ascii(open_library([{file!r}]).search('return')))"
    assert "14 days" in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_two_files_of_one_name_are_both_kept_and_progress_only_rises():
    shares = []
    files = [("a.pdf", pdf(["One."] * 60)), ("a.pdf", pdf(["Two."]))]
    add_files("Shop", files, lambda share, name: shares.append(share))
    assert [entry.name for entry in collections.list_files("Shop")] == ["a (2).pdf", "a.pdf"]
    assert shares == sorted(shares) and 0 < shares[1] < 0.5 and shares[-1] == 1
    collections.remove_file("Shop", "a.pdf")
    assert [passage.text for passage in open_collection("Shop").passages] == ["Two."]


@pytest.mark.parametrize(
    ("name", "question", "line"),
    [
        ("sup.html", "What does the family plan cost?", "The family plan costs $49[1] a month."),
        ("rowspan.html", "What is the fee to the Islands?", "Zone: Islands; Parcel: large; Fee: $17"),
        ("form-1.pdf", "What is the monthly rent?", "Lease summary. Monthly rent: $875"),
        ("rtl-arabic.pdf", "متى يمكن إرجاع المنتج؟", "يمكن إرجاع المنتج خلال 30 يوما من تاريخ الشراء."),
    ],
)
def test_files_from_the_field(name, question, line):
    library = Library(read(name, (Path(__file__).with_name("files") / name).read_bytes()))
    assert line in library.search(question)[0].text.splitlines()


@pytest.mark.parametrize("store", [True, False])
def test_what_was_not_read_is_named_each_time_also_from_a_collection(store, monkeypatch):
    Path("a.md").write_text(f"See the fees, {store}: ![](fees.png)")
    add_files("Shop", [("b.md", b"See ![](a.png) and ![](b.png)")])
    named = ("Not read in a.md: 1 image.", "Not read in b.md: 2 images.")
    assert gather(["a.md", "Shop"], paths=True, store=store).problems == named
    monkeypatch.delattr(extract, "extract")
    assert gather(["a.md", "Shop"], paths=True, store=store).problems == named


def test_notes_on_many_files_are_summed_up():
    add_files("Shop", [(f"{n:02}.md", f"Fee {n} ![](a.png)".encode()) for n in range(12)])
    *first, last = gather(["Shop"], paths=False, store=True).problems
    assert len(first) == 10 and last == "Parts of 2 more files were not read: 10.md, 11.md"


def test_a_run_says_what_it_did_not_read_or_use(folder, endpoint):
    (folder / "broken.pdf").unlink()
    (folder / "fees.md").write_text("Fees: ![](fees.png)")

    def notes(**options):
        run = reflect("Returns?", draft="Yes.", max_iterations=1, docs=[str(folder)], **options)
        return [note.text for note in run.all(Noted) if note.aspect == "file"]

    image, table = notes()
    assert image == "Not read in fees.md: 1 image."
    assert table.startswith("Not used: sales.csv.") and "--critics tools --tools sql" in table
    assert notes(critics=["tools"], tools=["sql"]) == [image]
    with pytest.raises(BadInput, match=r"no documents.*sales\.csv.*sql tool"):
        reflect("Returns?", critics=["grounding"], docs=[str(folder / "sales.csv")])


def test_a_text_file_can_be_read_again_in_another_encoding():
    add_files("Shop", [("a.txt", b"Cena: 5 z\xb3."), ("b.csv", b"a,b\nz\xb3,1\n"), ("c.pdf", pdf(["One."]))])
    for name in ("a.txt", "b.csv"):
        collections.set_encoding("Shop", name, "koi8-r")
        collections.set_encoding("Shop", name, "cp1250")
    for wrong, cause in (("utf-8", "a.txt is not in utf-8"), ("nope", "no encoding “nope”")):
        with pytest.raises(BadInput, match=cause):
            collections.set_encoding("Shop", "a.txt", wrong)
    with pytest.raises(NotFound, match=r"c\.pdf"):
        collections.set_encoding("Shop", "c.pdf", "utf-8")
    entries, library = collections.list_files("Shop"), open_collection("Shop")
    assert [reading.encoding for reading in collections.readings(entries)] == ["cp1250", "cp1250", None]
    assert collections.sample(entries[0]) == library.passages[0].text == "Cena: 5 zł."
    assert library.data_files[0][1].decode("utf-8-sig") == "a,b\nzł,1\n"


def test_contents_of_the_first_edition_still_open():
    stored.put(database(), "Old", "a.txt", stored.Content("old-text", 9, 1, b'[[null, "14 days."]]'))
    stored.put(database(), "Old", "b.csv", stored.Content("old-table", 8, 0, b"a,b\n1,2\n"))
    gathered = gather(["Old"], paths=False, store=True)
    library = open_library(gathered.files)
    assert library.search("days")[0].text == "14 days." and library.data_files == [("b.csv", b"a,b\n1,2\n")]
    text, table = collections.readings(collections.list_files("Old"))
    assert "Add it again" in text.warning and not table.warning and not gathered.problems
