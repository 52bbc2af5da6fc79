"""A PDF says what its reader sees."""

from pathlib import Path

import pytest

from reflection.errors import BadInput
from tests.support.sample_files import drawn_pdf, read_lines

FILES = Path(__file__).with_name("files")


def read(*pages, **more):
    return read_lines("a.pdf", drawn_pdf(*pages, **more))


def text(instructions, x=50, y=700):
    return f"q BT /F 10 Tf {x} {y} Td {instructions} ET Q "


def script(letters, rise=4, size=7):
    return f" /F {size} Tf {rise} Ts ({letters}) Tj /F 10 Tf 0 Ts "


def field(name, value, rect, kind="/Tx", **more):
    return {"/Subtype": "/Widget", "/FT": kind, "/T": name, "/V": value, "/Rect": rect} | {
        f"/{key}": one for key, one in more.items()
    }


LINES = {
    f"(It costs $49) Tj {script(1)} ( a month.) Tj": "It costs $49[1] a month.",
    f"(10) Tj {script(6)} ( cells of H) Tj {script(2, -2)} (O in 5 m) Tj {script(2)} (.) Tj": "10⁶ cells of H₂O in 5 m².",
    f"(10) Tj {script(6, size=10)} ( cells) Tj": "10⁶ cells",
    "/F 14 Tf (S) Tj /F 10 Tf (MALL 1) Tj /F 8 Tf (2) Tj": "SMALL 12",
    "(Box) Tj 90 0 Td (100) Tj 90 0 Td (200) Tj": "Box | 100 | 200",
    "(1.) Tj 36 0 Td (Pack it.) Tj": "1. Pack it.",
    "/S 10 Tf (\xa3) Tj /F 10 Tf ( 5 kg) Tj": "≤ 5 kg",
}


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 750 0 cm "])
def test_raised_and_lowered_text(turn):
    assert [read(turn + text(line)) for line in LINES] == [([meant], "") for meant in LINES.values()]


def test_struck_text_is_left_out_but_not_text_that_is_underlined_or_crossed_by_a_rule():
    page = text("(Within 6030 days.) Tj")
    struck = (["Within 30 days."], "1 struck-out line (page 1)")
    assert read(page + "81 703 m 92 703 l S") == read(page + "81 702.5 11 0.6 re f") == struck
    assert read(page, annotations=[{"/Subtype": "/StrikeOut", "/Rect": [81, 697, 92, 709]}]) == struck
    assert read(page + "81 699 m 92 699 l S 20 703 m 500 703 l S") == (["Within 6030 days."], "")


def test_hidden_text_is_left_out_but_not_ocr_or_white_on_colour():
    seen = text("(Seen.) Tj")
    for hidden in (text("3 Tr (No.) Tj", y=600), text("1 g (No.) Tj", y=600), text("(No.) Tj", y=900)):
        assert read(seen + hidden) == (["Seen."], "1 hidden section (page 1)")
    assert read("40 690 99 30 re f " + text("1 g (Seen.) Tj")) == (["Seen."], "")
    assert read("q 612 0 0 792 0 0 cm /I Do Q " + text("3 Tr (Scanned.) Tj")) == (["Scanned."], "")


@pytest.mark.parametrize("form", [True, False])
def test_a_filled_form_has_its_values_beside_their_labels(form):
    page = text("(Rent: ________ a month. Deposit:) Tj") + text("(Pets) Tj 60 0 Td (Smoking) Tj", 70, 660)
    page += text("(Tenant) Tj", y=620)
    annotations = [
        field("f2", "$1,750", [205, 696, 260, 710]),
        field("f1", "$875", [76, 696, 121, 710]),
        field("f3", "/Yes", [55, 658, 66, 669], "/Btn", AS="/Yes", AP={"/N": {"/Yes": {}}}),
        field("f4", "/Off", [115, 658, 126, 669], "/Btn", AS="/Off"),
        field("f5", "Zoë Müller", [50, 598, 200, 614]),
        field("f6", "12 months", [50, 400, 200, 414], TU="Term"),
        field("f7", "secret", [50, 300, 200, 314], F=2),
        field("f8", "", [50, 200, 200, 214]),
        {"/Subtype": "/FreeText", "/Contents": "Paid in May.", "/Rect": [50, 100, 200, 114]},
    ]
    lines, unread = read(page, annotations=annotations, form=form)
    assert unread == "" and " / ".join(lines) == (
        "Rent: $875 a month. Deposit: $1,750 / ☑ Pets ☐ Smoking / Tenant / Tenant: Zoë Müller / "
        "Term: 12 months / Paid in May."
    )


def test_what_is_not_read_is_named_with_its_page():
    words = text("(Words.) Tj")
    pages = (
        words,
        "q 612 0 0 792 0 0 cm /I Do Q",
        words + "q 300 0 0 200 0 0 cm /I Do Q q 30 0 0 30 0 0 cm /I Do Q",
        "",
    )
    note = {"/Subtype": "/Text", "/Contents": "Wrong!", "/Rect": [0, 0, 9, 9]}
    assert (
        read(*pages, annotations=[note])[1] == "1 comment (page 1), 1 scanned page (page 2), 1 image (page 3)"
    )
    garbled = text("/X 10 Tf <003100320033> Tj", y=600)
    assert read(words + garbled) == (["Words.", "\ufffd" * 3], "3 undecodable characters (page 1)")
    with pytest.raises(BadInput, match="3 undecodable characters"):
        read(garbled)
