import gzip
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.errors import BadInput
from reflection.text.encoding import decode, storable

TEXTS = [
    ("cp1252", "It’s “free” – €20…"),
    ("cp1252", "¿Cuánto cuesta el envío?"),
    ("cp1252", "name,city\nJosé,Málaga\n"),
    ("cp1250", "Czy mogę zwrócić słuchawki?"),
    ("cp1254", "Kulaklığı iade edebilir miyim?"),
    ("cp1257", "Ar galiu grąžinti ausines?"),
    ("cp1251", "вопрос\nМожно вернуть?"),
    ("cp1253", "Μπορώ να το επιστρέψω;"),
    ("gbk", "姓名,年龄\n张三,30\n"),
    ("big5", "問題\n耳機可以退貨嗎？"),
    ("cp949", "헤드폰은 14일 이내에 반품할 수 있습니다."),
    ("tis-620", "คืนสินค้าได้ภายใน 14 วัน"),
    ("shift_jis", "ヘッドホンは14日以内に返品できます。"),
]


@pytest.mark.parametrize(("encoding", "text"), TEXTS)
def test_short_and_long_text_in_a_national_encoding(encoding, text):
    assert decode(text.encode(encoding), "a.txt").text == text
    assert decode((f"{text}\r\n" * 500).encode(encoding), "a.txt").text == f"{text}\n" * 500


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode(encoding):
    for text in [text for _, text in TEXTS] + ["Plain words", "Thanks 🙂", "plain\n" * 100_000 + "é"]:
        assert decode(text.encode(encoding), "a.txt").text == text


def test_the_encoding_is_named_and_another_can_be_set():
    data = "Можно вернуть наушники?".encode("cp1251")
    assert decode(data, "a.txt").encoding == "Windows-1251"
    assert decode(data, "a.txt", "cp1252") == (data.decode("cp1252"), "cp1252")
    with pytest.raises(BadInput, match=r"a\.txt is not in utf-8; it looks like Windows-1251"):
        decode(data, "a.txt", "utf-8")
    for unknown in ("klingon", "rot13", "\0"):
        with pytest.raises(BadInput, match="There is no encoding"):
            decode(data, "a.txt", unknown)


def test_storable_text_has_no_nul_and_no_half_of_a_pair():
    assert storable("a\0b\ud83d\ude00\ud800") == "ab😀\ufffd"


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
        text = decode(data, "a.txt").text
    except BadInput:
        return
    assert b"\0" not in text.encode()
