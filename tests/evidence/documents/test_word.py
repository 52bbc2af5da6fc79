"""A Word file says what its reader sees."""

import io

import docx
import pytest

from tests.support.sample_files import read_lines, word, word_xml


def read(body, **parts):
    return read_lines("a.docx", word_xml(body, **parts))


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def item(text, list_id, depth=0, more=""):
    return f'<p><pPr><numPr><ilvl val="{depth}"/><numId val="{list_id}"/></numPr>{more}</pPr>{run(text)}</p>'


UP = '<vertAlign val="superscript"/>'
STYLES = """<style styleId="Secret"><rPr><vanish/></rPr></style>
    <style styleId="Aside"><basedOn val="Secret"/></style><style styleId="Ring"><basedOn val="Ring"/></style>"""
RUNS = [
    (run("10") + run("1", UP) + run("2", UP), "10¹²"),
    (run("$49") + run("1", UP) + run(" a month"), "$49[1] a month"),
    (run("CO") + run("2", '<vertAlign val="subscript"/>'), "CO₂"),
    (run("10") + run("6", '<position val="8"/>'), "10⁶"),
    (run("60", "<strike/>") + run("50", "<dstrike/>") + run("30", '<strike val="0"/>'), "30"),
    (run("60", "<vanish/>") + run("50", '<rStyle val="Aside"/>') + run("30", '<rStyle val="Ring"/>'), "30"),
    (run("30", '<rStyle val="Aside"/><vanish val="false"/>'), "30"),
    (run("30", "<rPrChange><rPr><strike/></rPr></rPrChange>"), "30"),
    (f"<del><r><delText>60</delText></r></del><moveFrom>{run(5)}</moveFrom><ins>{run(30)}</ins>", "30"),
    ('<r><sym font="Symbol" char="F0A3"/><t>5 </t><sym font="Wingdings" char="F0FC"/></r>', "≤5 ✓"),
    (
        run("5 ")
        + run("m", '<rFonts ascii="Symbol"/>')
        + run("g ")
        + run("\uf0b1", '<rFonts ascii="Symbol"/>'),
        "5 μg ±",
    ),
    (run("5 mg ≤ 6", '<rFonts ascii="Segoe UI Symbol"/>'), "5 mg ≤ 6"),
    (
        run("Rent: ") + f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Type 0')}</sdtContent></sdt>",
        "Rent:",
    ),
    ("<r><fldChar><ffData><checkBox><checked/></checkBox></ffData></fldChar></r>" + run("Pets"), "☑ Pets"),
    (
        "<m:oMath><m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>6</m:t></m:r></m:sup></m:sSup>"
        "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>n+1</m:t></m:r></m:den></m:f></m:oMath>",
        "10⁶ 1/(n+1)",
    ),
]


def test_runs_keep_their_meaning():
    assert [read(f"<p>{runs}</p>", styles=STYLES) for runs, _ in RUNS] == [([text], "") for _, text in RUNS]


def test_a_footnote_follows_its_paragraph_and_goes_with_deleted_text():
    mark = f'<r><rPr>{UP}</rPr><footnoteReference id="%d"/></r>'
    notes = "".join(
        f'<footnote id="{n}"><p>{run(text)}</p></footnote>' for n, text in ((5, "Old."), (6, "Net."))
    )
    body = f"<p><del>{mark % 5}</del>{run('It is 10')}{mark % 6}</p><p>{run('Next.')}</p>"
    assert read(body, footnotes=notes)[0] == ["It is 10[1]", "[1] Net.", "Next."]


def test_lists_and_clauses_are_numbered_as_word_does():
    levels = (("decimal", "Article %1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("bullet", "\uf0b7"))
    design = "".join(
        f'<lvl ilvl="{at}"><start val="1"/><numFmt val="{form}"/><lvlText val="{text}"/></lvl>'
        for at, (form, text) in enumerate(levels)
    )
    numbering = f"""<abstractNum abstractNumId="0">{design}</abstractNum><num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num>"""
    deleted = item("", 1, 1, "<rPr><del/></rPr>")
    body = "".join(item("x", 1, depth) for depth in (0, 1, 2, 2, 3)) + deleted
    body += item("x", 1, 1) + item("x", 1, 2) + item("x", 0) + item("x", 2) + item("x", 2)
    labels = ["Article 1", "1.1", "(a)", "(b)", "-", "1.2", "(a)", "", "Article 7", "Article 8"]
    assert read(body, numbering=numbering)[0] == [f"{label} x".strip() for label in labels]


def test_a_document_as_a_program_writes_it():
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "Valid until May."
    for step in ("Pack", "Send"):
        document.add_paragraph(step, style="List Number")
    table = document.add_table(4, 3, style="Light Grid Accent 1")
    rows = [["Zone", "Parcel", "Fee"], ["Islands", "small", "$9"], ["", "large", "$17"], ["Town", "free", ""]]
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(3, 1).merge(table.cell(3, 2))
    document.save(out := io.BytesIO())
    assert read_lines("a.docx", out.getvalue())[0] == [
        *("Valid until May.", "1. Pack", "2. Send"),
        "Zone: Islands; Parcel: small; Fee: $9",
        "Zone: Islands; Parcel: large; Fee: $17",
        "Zone: Town; Parcel / Fee: free",
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["Headphones", "14 days", "$5"], ["Laptops", "30 days", "$0"]],
        [["Ann", "Sales", "Berlin"], ["Bob", "Legal", "Paris"]],
        [["Standard", "Free", "No tracking"], ["Express", "$9", "2 days"]],
        [["Acme", "2019", "Berlin"], ["Beta", "2020", "Paris"]],
        [["Plan", "Basic"], ["Fee", "$5"]],
    ],
)
def test_a_table_with_no_header_gets_no_labels(rows):
    assert read_lines("a.docx", word("", "", rows))[0] == [" | ".join(row) for row in rows]


def test_a_marked_or_bold_row_is_a_header_and_a_deleted_row_is_gone():
    def row(texts, properties="", look=""):
        return f"<tr><trPr>{properties}</trPr>{''.join(f'<tc><p>{run(text, look)}</p></tc>' for text in texts)}</tr>"

    rest = row(["Old", "$1"], "<del/>") + row(["Box", "$9"])
    for header in (row(["Item", "5 kg"], "<tblHeader/>"), row(["Item", "5 kg"], look="<b/>")):
        assert read(f"<tbl>{header}{rest}</tbl>")[0] == ["Item: Box; 5 kg: $9"]


def test_what_is_not_read_is_named():
    box = f"<txbxContent><p>{run('Boxed.')}</p></txbxContent>"
    body = f"""<p>{run("See")}<r><drawing><x:pic/></drawing><drawing><x:chart/></drawing><object><x:imagedata/></object>
        <x:AlternateContent><x:Choice>{box}</x:Choice><x:Fallback>{box}</x:Fallback></x:AlternateContent>
        <sym font="Odd" char="F041"/></r></p>"""
    assert read(body, comments="<comment/>") == (
        ["See\ufffd", "Boxed."],
        "1 image, 1 chart, 1 embedded object, 1 comment, 1 undecodable character",
    )
