"""A list item's number, in the style that HTML, CSS or Word names."""

from string import ascii_lowercase

from icu4py.messageformat import MessageFormat

_HAN = "一二三四五六七八九十"
_ALPHABETS = {
    **dict.fromkeys(("a", "loweralpha", "lowerlatin", "lowerletter"), ascii_lowercase),
    **dict.fromkeys(("chinesecounting", "chinesecountingthousand", "japanesecounting"), _HAN),
    "decimalenclosedcircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ganada": "가나다라마바사아자차카타파하",
    "russianlower": "абвгдежзиклмнопрстуфхцчшщыэюя",
}


def numeral(number: int, style: str) -> str:
    """In digits, where the style is not known."""
    kind = style.lower().replace("-", "").replace("upper", "lower")
    alphabet = _ALPHABETS.get(kind, "")
    if kind in ("i", "lowerroman") and 0 < number < 4000:
        text = MessageFormat("{n, number}", "en@numbers=romanlow").format({"n": number})
    elif 0 < number <= len(alphabet):
        text = alphabet[number - 1]
    else:
        text = f"{number:02}" if kind.endswith("zero") else str(number)
    return text.upper() if style.isupper() or "upper" in style.lower() else text


def whole(text: str | None, default: int) -> int:
    """An attribute that should be a number."""
    try:
        return int(text or "") if len(text or "") < 10 else default
    except ValueError:
        return default
