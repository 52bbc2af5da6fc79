"""Bytes to text, when nothing says which encoding they are in.

Detection libraries need a few hundred bytes, and a price list may have twenty. So each likely encoding
is tried, and the reading that is least surprising in its own language wins. Surprise is in rough bits.
"""

import codecs
import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from reflection.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x01-\x07\x0e-\x19\x1c-\x1f]")
_NON_ASCII_LINE = re.compile(rb"[\x80-\xff][^\r\n]*")
_SAMPLE = 8000
_RARE = 22.0

_COMMON_CHINESE = frozenset(
    "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里"
    "用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心她本前开但因只从想实"
    "日者意无力它与长把机十民第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应向头文体政美相"
    "见被利什二等产或新己制身果加西月话合回特代内信表化老给世位次度门任常先海通教儿原东声提立及比员解水名"
    "真论处走义各入几口认条平系气题活更别打女变四总何电数安少报才结反受目太量再感建务做接必场件计管期市直"
    "资命山金指克许统区保至队形社便空决治展科司五基书非则白界达光放强即难且权思王完设式色路记南品住告类求"
    "据程北边张该交规万取格望觉术领共确传师观清今切院让识候带导运步改收根造言联持组每济车亲极服快办议元英"
    "证近失转令准布始存未台单具字流备连调深商算质团集百需价花华城级整离况请技际约示复息究线官精满支视消器"
    "容照须增研写称企功包片委查轻易早除找装广显标图费号答案钱买卖货退款客户订购额销售姓京策京换邮您谢码库"
)
_COMMON_KOREAN = frozenset(
    "이다는의에을를하고가지한로기서은사도리자어대시인수있나일아해정것적그들부으보상구제전주과라만스게니요면"
    "국장여소성되내원동없우거화연문신경학비공위생했회조용개세무미발계모관중간마치와었방야실할선유물오분진러"
    "데안등결행업년및통명않말체습합입때영교재경법더당드저음식금후트운단현환불품배송객격주문매반약름질답변확"
    "능필처최출판표함항형호활효월번료름목록량력래네녕까께님늘날남노누며많받본불삼색설속순술심십알양역열예"
    "외울임작점종좋준증집차책천청초총추취카코크타태터토특파편평포프피된될됩두록른립바버별복분산새감같건검"
)
_THAI_CONSONANT = "[ก-ฮ]"
_WESTERN_ODDITY = re.compile(
    r"(?<=[^\x00-\x7f]{2})[^\x00-\x7f]|[a-zß-ÿ][À-Þ]|(?<=[À-ÿ])[¡-¿×÷](?=\w)|[¢-¿][À-Þ](?![a-z])"
)
_THAI_ODDITY = re.compile(
    rf"(?<![ก-ฮ])[ัิ-ฺ็]|(?<![ก-ฮัิ-ู])[่-๎]|(?<![ก-ฮ่-๋าํ])[ะาำ]|[เ-ไ](?!{_THAI_CONSONANT})"
    r"|(?<=[A-Za-z])[ก-๛]|[ก-๛](?=[A-Za-z])|(?<![ก-๛])[ก-๛](?![ก-๛.])|(?<=[ก-ฮ]{6})[ก-ฮ]"
)
_BESIDE_LATIN = re.compile(r"(?<=[A-Za-z])[^\x00-\x7f]|[^\x00-\x7f](?=[a-z])")
# Korean bytes are valid Chinese too, but Chinese has no spaces between words.
_CHINESE_ODDITY = re.compile(rf"{_BESIDE_LATIN.pattern}|(?<=[一-鿿]) (?=[一-鿿])")


def decode(data: bytes, name: str) -> str:
    """The text, without a byte order mark. `name` is the file's, for the error when it is not text."""
    text = _read(data)
    if text is None or not _is_text(text):
        raise BadInput(f"{name} is not a text file that can be read; save it as UTF-8 text and try again.")
    return text


def _read(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    lenient = data.decode("utf-8", "replace")
    if _is_text(lenient) and _is_utf8(lenient, data):
        return lenient
    if guess := _least_surprising(data):
        return data.decode(guess, "replace")
    return None


def _is_text(text: str) -> bool:
    return "\0" not in text and len(_CONTROL.findall(text[:100_000])) * 100 <= min(len(text), 100_000)


def _is_utf8(lenient: str, data: bytes) -> bool:
    """A few damaged bytes among many sound characters don't make it another encoding."""
    damaged = lenient.count("\ufffd") - data.count("\ufffd".encode())
    return damaged * 10 <= len(lenient) - len(lenient.encode("ascii", "ignore"))


def _least_surprising(data: bytes) -> str | None:
    wide = {}
    for encoding in ("utf-16-le", "utf-16-be") if len(data) % 2 == 0 else ():
        if text := _attempt(data[:_SAMPLE], encoding, whole=len(data) <= _SAMPLE):
            bits = _surprise(text, _any_language, None)
            if bits < 14 * len(text):
                wide[encoding] = bits / min(len(data), _SAMPLE)
    if not _is_text(data.decode("latin-1")):
        return min(wide, key=wide.__getitem__, default=None)

    sample = _telling_part(data)
    narrow = {
        encoding: _surprise(text, cost, oddity) / len(sample)
        for encoding, (cost, oddity) in _LANGUAGES.items()
        if (text := _attempt(sample, encoding, whole=len(sample) < _SAMPLE))
    }
    # UTF-16 with no zero byte has no space, digit or line break, which is rare.
    readings = narrow | {encoding: bits + 1 for encoding, bits in wide.items()}
    best = min(readings, key=readings.__getitem__, default=None)
    if best is None or (readings[best] > 7.5 and len(sample) > 100):
        return _detected(data) or best
    return best


def _telling_part(data: bytes) -> bytes:
    """A long file may be plain ASCII for most of its length."""
    if len(data) <= _SAMPLE:
        return data
    sample = bytearray()
    for line in _NON_ASCII_LINE.finditer(data):
        sample += data[max(line.start() - 1, 0) : line.end()] + b"\n"
        if len(sample) >= _SAMPLE:
            break
    return bytes(sample[:_SAMPLE])


def _attempt(data: bytes, encoding: str, *, whole: bool) -> str | None:
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, final=whole)
    except UnicodeError:
        return None
    return text if _is_text(text) else None


def _detected(data: bytes) -> str | None:
    """Other encodings, such as Windows-1251 or Big5, given enough text."""
    from charset_normalizer import from_bytes

    match = from_bytes(data[:200_000].rpartition(b"\n")[0] if len(data) > 200_000 else data).best()
    return match.encoding if match else None


def _surprise(text: str, cost: Callable[[str], float], oddity: re.Pattern[str] | None) -> float:
    bits = sum(count * (4.5 if char.isascii() else cost(char)) for char, count in Counter(text).items())
    return bits + (6 * len(oddity.findall(text)) if oddity else 0)


def _code(char: str, encoding: str) -> int:
    """National standards put their everyday characters in a block of their own."""
    return int.from_bytes(char.encode(encoding, "ignore"))


def _western(char: str) -> float:
    if char.lower() in "àáâãäåæçèéêëíîïñóôõöøùúûüßœ" or char in "‘’“”–—…€£°«»•©®™ºª§¿¡\xa0":
        return 7 if char.isupper() else 5.5
    return 9 if char.isalpha() or char in "¥¢½¼¾²³±×·„" else 12


def _thai(char: str) -> float:
    if char in "านรอกเงมยลวดทสตะปบคหแพขจชใไโผัิีืุู่้็์ำ":
        return 4.7
    return 7 if char in "ถซศษณญธภฟฝฉึๆฐ“”‘’–…" else 12


def _chinese(char: str) -> float:
    code = _code(char, "gb2312")
    if char in _COMMON_CHINESE or char in "，。、：；！？（）“”《》":
        return 8
    if 0xB0A1 <= code <= 0xD7F9:
        return 12.5
    return 16 if code or 0xA440 <= _code(char, "big5") <= 0xC67E else _RARE


def _korean(char: str) -> float:
    code = _code(char, "euc_kr")
    if char in _COMMON_KOREAN:
        return 7.5
    return 11.5 if 0xB0A1 <= code <= 0xC8FE or 0xA1A1 <= code <= 0xA3FE else _RARE


def _japanese(char: str) -> float:
    code = _code(char, "cp932")
    if "ぁ" <= char <= "ヶ" or char in "、。ー「」":
        return 7
    if 0x8140 <= code <= 0x829A or 0x889F <= code <= 0x9872:
        return 11
    return 8.5 if 0xA6 <= code <= 0xDF else _RARE  # half-width kana take one byte


@lru_cache(maxsize=4096)
def _any_language(char: str) -> float:
    if "\u0370" <= char <= "\u0dff" and char.isalpha():  # Greek to Sinhala
        return 8
    if "\u0e01" <= char <= "\u0e5b":
        return _thai(char)
    if char <= "\xff" or "\u2010" <= char <= "\u2122":
        return _western(char)
    return min(_chinese(char), _korean(char), _japanese(char))


_LANGUAGES = {
    "cp1252": (_western, _WESTERN_ODDITY),
    "gb18030": (_chinese, _CHINESE_ODDITY),
    "cp949": (_korean, _BESIDE_LATIN),
    "cp874": (_thai, _THAI_ODDITY),
    "cp932": (_japanese, _BESIDE_LATIN),
}
