import gzip
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.errors import BadInput
from reflection.text.decoding import decode

TEXTS = {
    "cp1252": [
        "café",
        "Größe",
        "£5",
        "It’s “free” – €20…",
        "¿Cuánto cuesta el envío?",
        "Informações de devolução",
        "ÉTÉ À PARIS",
        "name,city\nJosé,Málaga\n",
        "20°C",
        "Afetar 1º plano",
    ],
    "gbk": [
        "退款",
        "你好",
        "姓名,年龄\n张三,30\n",
        "耳机可在十四天内退货。",
        "北京",
        "iPhone手机保修一年",
        "問題與答案",
    ],
    "cp949": [
        "환불",
        "show [<옵션>] <오브젝트>",
        "안녕하세요",
        "이름,나이\n김철수,30\n",
        "헤드폰은 14일 이내에 반품할 수 있습니다.",
        "똠방각하 이야기입니다",
    ],
    "tis-620": ["สวัสดี", "คืนเงิน", "ชื่อ,อายุ\nสมชาย,30\n", "คืนสินค้าได้ภายใน 14 วัน", "ราคา", "สถาปัตยกรรมของแพกเกจ"],
    "shift_jis": [
        "返品",
        "こんにちは",
        "名前,年齢\n田中,30\n",
        "ヘッドホンは14日以内に返品できます。",
        "東京",
    ],
}
CASES = [(encoding, text) for encoding, texts in TEXTS.items() for text in texts]


@pytest.mark.parametrize(("encoding", "text"), CASES)
def test_short_and_long_text_in_a_national_encoding(encoding, text):
    for whole in (text, f"{text}\r\n" * 3000, "id,plain words\n" * 2000 + text):
        assert decode(whole.encode(encoding), "a.txt") == whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_with_or_without_a_mark(encoding):
    for text in [text for _, text in CASES] + ["Plain words", "Возврат за 14 дней", "Thanks a lot 🙂"]:
        assert decode(f"{text}\n".encode(encoding), "a.txt") == f"{text}\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["耳机可在十四天内退货。", "คืนสินค้าได้", "안녕하세요", "返品できますか。"])
def test_utf16_with_no_zero_byte(encoding, text):
    assert decode(text.encode(encoding), "a.txt") == text


def test_one_damaged_byte_does_not_spoil_utf8():
    text = "耳机可在十四天内退货。" * 3
    assert decode(text.encode() + b"\xff", "a.txt") == text + "\ufffd"


def test_longer_text_in_another_encoding():
    text = "Наушники можно вернуть в течение четырнадцати дней, если упаковка не повреждена.\n" * 4
    assert decode(text.encode("cp1251"), "a.txt") == text


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01",
        bytes(64),
        bytes(range(256)),
        b"\0\x01\x02\x03",
        gzip.compress(b"some words" * 50, mtime=0),
        random.Random(0).randbytes(5000),
    ],
    ids=["png", "zeros", "every byte", "controls", "gzip", "noise"],
)
def test_binary_is_refused_by_name(data):
    with pytest.raises(BadInput, match=r"photo\.txt is not a text file"):
        decode(data, "photo.txt")


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=60))
def test_any_bytes_give_storable_text_or_a_refusal(data):
    try:
        text = decode(data, "a.txt")
    except BadInput:
        return
    assert b"\0" not in text.encode()
