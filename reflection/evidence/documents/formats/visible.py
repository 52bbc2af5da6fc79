"""Leaves of an HTML tree what a reader sees, in the few tags that `markup` knows."""

import re

from lxml import etree

from reflection.evidence.documents.formats import css, superscripts
from reflection.evidence.documents.formats.numerals import numeral, whole
from reflection.evidence.documents.unread import Unread

_UNSEEN = ("head", "script", "style", "template", "nav", "noscript", "rt", "rp", "annotation", "datalist")
_STRUCK = ("del", "s", "strike")
_MEDIA = {
    **dict.fromkeys(("img", "svg", "canvas"), "image"),
    **dict.fromkeys(("iframe", "object", "embed", "video", "audio"), "embedded object"),
}
_INLINE = ("span", "a", "font", "small", "i", "b", "em", "strong", "label")
_ICON_PIXELS = 64
_WORTH_NAMING = 100  # characters: hidden text this long may be an answer that opens on a click
_ZERO = re.compile(r"0(?:\.0*)?[a-z%]*")


def keep_visible(root: etree._Element, unread: Unread) -> None:
    hidden = [one for one in root.iterfind(".//*[@hidden]") if one.get("hidden") != "until-found"]
    for element, style in css.styles(root):
        if _is_hidden(element, style):
            hidden.append(element)
        else:
            _restyle(element, style)
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for element in hidden:
        if element.tag not in ("html", "body") and element.get("role") != "tabpanel":
            unread.add(
                "hidden section", len(_text(element)) >= _WORTH_NAMING and root in element.iterancestors()
            )
            _replace(element, "")
            element.tag = element.tag if element.get("data-keeps-place") else "del"
    etree.strip_elements(root, *_STRUCK, with_tail=False)
    _media(root, unread)
    _fields(root)
    _formulas(root)
    _numbers(root)


def _is_hidden(element: etree._Element, style: dict[str, str]) -> bool:
    if style.get("visibility") == "hidden":
        element.set("data-keeps-place", "yes")
        return True
    # A container is often given no size, or no opacity until it fades in, while its children are read.
    vanishes = any(_ZERO.fullmatch(style.get(name, "")) for name in ("font-size", "opacity"))
    return style.get("display") == "none" or (vanishes and len(element) == 0)


def _restyle(element: etree._Element, style: dict[str, str]) -> None:
    if "line-through" in style.get("text-decoration", ""):
        _replace(element, "")
    elif element.tag == "ol" and style.get("list-style"):
        element.set("type", max(re.findall("[a-z-]*", style["list-style"]), key=len))
    elif element.tag in _INLINE and style.get("vertical-align") in ("super", "sub"):
        element.tag = "sup" if style["vertical-align"] == "super" else "sub"
    elif element.tag in _INLINE and style.get("display") in ("block", "flex", "grid"):
        element.tag = "div"


def _media(root: etree._Element, unread: Unread) -> None:
    for element in list(root.iter(*_MEDIA)):
        sides = [whole(element.get(side, "").removesuffix("px"), 1000) for side in ("width", "height")]
        is_ornament = element.get("alt") == "" or element.get("aria-hidden") == "true"
        is_icon = min(sides) <= _ICON_PIXELS or (element.tag == "svg" and element.find(".//text") is None)
        unread.add(_MEDIA[element.tag], not (is_ornament or is_icon))
        description = element.get("alt") or element.get("aria-label")
        _replace(
            element, f" [{_MEDIA[element.tag]}: {description}] " if description else " ", keeps=("embed",)
        )


def _fields(root: etree._Element) -> None:
    for field in list(root.iter("input", "select")):
        kind = field.get("type", "").lower()
        if field.tag == "select":
            chosen = field.findall(".//option[@selected]") or field.findall(".//option")
            _replace(field, f" {', '.join(map(_text, chosen))} ")
        elif kind in ("checkbox", "radio"):
            _replace(field, " ☐ " if field.get("checked") is None else " ☑ ")
        elif kind not in ("hidden", "password", "submit", "button"):
            _replace(field, f" {field.get('value', '')} ")


def _formulas(root: etree._Element) -> None:
    for element in reversed(list(root.iter("msup", "msub", "msubsup", "mfrac", "msqrt"))):
        first, second, third, *_ = [*map(_text, element), "", "", ""]
        written = {
            "msup": first + superscripts.power(second),
            "msub": first + superscripts.index(second),
            "msubsup": first + superscripts.index(second) + superscripts.power(third),
            "mfrac": f" {superscripts.grouped(first)}/{superscripts.grouped(second)} ",
            "msqrt": f"√{superscripts.grouped(_text(element))}",
        }
        _replace(element, written[element.tag])


def _numbers(root: etree._Element) -> None:
    for listing in root.iter("ol"):
        items = listing.findall("li")
        step = 1 if listing.get("reversed") is None else -1
        number = whole(listing.get("start"), 1 if step > 0 else len(items))
        for item in items:
            number = whole(item.get("value"), number)
            item.set("data-number", numeral(number, item.get("type") or listing.get("type", "")))
            number += step


def _replace(element: etree._Element, text: str, keeps: tuple[str, ...] = ()) -> None:
    """The parser takes all that follows an <embed> for its content, so that is kept."""
    if element.tag not in keeps:
        del element[:]
        element.text = "".join(char if char.isprintable() else " " for char in text)


def _text(element: etree._Element) -> str:
    return "".join(map(str, element.itertext())).strip()
