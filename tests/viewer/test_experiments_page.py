"""Setting an experiment up, without a browser."""

from tests.support.screen import Screen


def test_the_encoding_and_the_columns_of_an_upload_can_be_chosen(endpoint):
    lines = ["시험 문제", "", "본문;정답", *(f"<b>합계</b> sum {n};4242" for n in range(1, 11))]
    page = Screen("experiments").upload({"문제.csv": "\n".join(lines).encode("cp949")})
    assert "<b>합계</b> sum 1" in page.text
    assert "문제.csv is not in utf-8" in page.set("Encoding", "utf-8").text
    assert "read as cp949" in page.set("Encoding", "cp949").text
    shown = page.set("Question column", "본문").text
    assert "10 rows, answered in 3 ways. If every row takes every draft, roughly: 100 calls" in shown
    assert "“본문” is the question; “정답” is the expected answer." in shown
