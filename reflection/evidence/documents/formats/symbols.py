"""Fonts that draw signs in the places of letters: in Symbol, “£” is ≤ and “m” is μ."""

import re

_SYMBOL = dict(
    zip(
        (*range(0x20, 0x7F), *range(0xA0, 0xE6)),
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        strict=True,
    )
) | {0xF1: "⟩", 0xF2: "∫"}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip(map(ord, " (*JLlnoqv§¨Øßàèxýûüþ"), " ☎✉☺☹•▪☐☐•▪☐•←→→☒☒✗✓☑", strict=True)),
    "wingdings2": dict(zip(map(ord, " OPQRST£"), " ✗✓☒☑☒☒☐", strict=True)),
    "wingdings3": {0x20: " "},
    "webdings": dict(zip(map(ord, " ar"), " ✓✗", strict=True)),
}
_FAMILY = re.compile(r"(?:[a-z]{6}\+)?(symbol|webdings|wingdings[23]?)(?:mt|-regular)?")
PRIVATE = re.compile("[\ue000-\uf8ff]")  # such a character means nothing without its font


def translate(text: str, font: str) -> str:
    """Word writes a sign as its place in the font, or as that plus U+F000. An unknown one becomes U+FFFD."""
    signs = signs_of(font)
    return "".join(
        signs.get(code & 0xFF, "\ufffd") if code < 0x100 or PRIVATE.match(chr(code)) else chr(code)
        for code in map(ord, text)
    )


def signs_of(font: str) -> dict[int, str]:
    family = _FAMILY.fullmatch(font.lower().replace(" ", ""))
    return _FONTS[family[1]] if family else {}
