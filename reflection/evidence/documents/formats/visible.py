"""Leaves of an HTML tree what a reader sees under the page's own styles, in the few tags that `markup` knows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any

import cssselect2
import tinycss2
from lxml import etree

from reflection.evidence.documents.formats import Unread, superscripts
from reflection.evidence.documents.formats.numerals import numeral, whole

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
_PROPERTIES = {
    *("display", "visibility", "opacity", "font-size", "vertical-align"),
    *("text-decoration", "text-decoration-line", "list-style", "list-style-type"),
}
_MAX_NESTING = 5

Declared = tuple[tuple[bool, str, str], ...]  # whether it is important, the property, its value


def keep_visible(root: etree._Element, unread: Unread) -> None:
    hidden = [one for one in root.iterfind(".//*[@hidden]") if one.get("hidden") != "until-found"]
    for element, style in _styles(root):
        if _is_hidden(element, style):
            hidden.append(element)
        else:
            _restyle(element, style)
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for element in hidden:
        if element.tag not in ("html", "body") and element.get("role") != "tabpanel":
            is_long = len(text_of(element)) >= _WORTH_NAMING
            unread.add("hidden section", is_long and root in element.iterancestors())
            _replace(element, "")
            element.tag = element.tag if element.get("data-keeps-place") else "del"
    etree.strip_elements(root, *_STRUCK, with_tail=False)
    _media(root, unread)
    _fields(root)
    _formulas(root)
    _numbers(root)


def _styles(root: etree._Element) -> list[tuple[etree._Element, dict[str, str]]]:
    """Each element that has any, as on a wide screen. Shorthands give their name to their parts."""
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        if _applies(sheet.get("media", "")):
            for selector, declared in _rules(tinycss2.parse_stylesheet(sheet.text or "", True, True)):
                matcher.add_selector(selector, declared)
    matched: dict[etree._Element, Declared] = {}
    if matcher.order:
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            if rules := [rule for *_, pseudo, rule in matcher.match(wrapper) if not pseudo]:
                matched[wrapper.etree_element] = tuple(chain.from_iterable(rules))
    for element in root.iterfind(".//*[@style]"):
        if own := _inline(element.get("style", "")):
            matched[element] = matched.get(element, ()) + own
    return [
        (element, {name: value for _, name, value in sorted(declared, key=lambda one: one[0])})
        for element, declared in matched.items()
    ]


def _rules(rules: list[Any], depth: int = 0) -> Iterator[tuple[Any, Declared]]:
    for rule in rules:
        if rule.type == "qualified-rule" and (declared := _declared(rule.content)):
            with suppress(cssselect2.SelectorError, RecursionError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    yield selector, declared
        is_group = rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports")
        if is_group and rule.content and depth < _MAX_NESTING and _applies(tinycss2.serialize(rule.prelude)):
            yield from _rules(tinycss2.parse_rule_list(rule.content, True, True), depth + 1)


def _applies(media: str) -> bool:
    return "max-" not in media and ("print" not in media or "screen" in media)


@lru_cache(maxsize=1000)
def _inline(style: str) -> Declared:
    return _declared(style)


def _declared(content: Any) -> Declared:
    return tuple(
        (
            one.important,
            one.lower_name.removesuffix("-line").removesuffix("-type"),
            tinycss2.serialize(token for token in one.value if token.type != "function").strip().lower(),
        )
        for one in tinycss2.parse_blocks_contents(content, True, True)
        if one.type == "declaration" and one.lower_name in _PROPERTIES
    )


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
        if element.tag != "embed":  # the parser takes all that follows one for its content
            _replace(element, f" [{_MEDIA[element.tag]}: {description}] " if description else " ")


def _fields(root: etree._Element) -> None:
    for field in list(root.iter("input", "select")):
        kind = field.get("type", "").lower()
        if field.tag == "select":
            chosen = field.findall(".//option[@selected]") or field.findall(".//option")
            _replace(field, f" {', '.join(map(text_of, chosen))} ")
        elif kind in ("checkbox", "radio"):
            _replace(field, " ☐ " if field.get("checked") is None else " ☑ ")
        elif kind not in ("hidden", "password", "submit", "button"):
            _replace(field, f" {field.get('value', '')} ")


def _formulas(root: etree._Element) -> None:
    for element in reversed(list(root.iter("msup", "msub", "msubsup", "mfrac", "msqrt"))):
        first, second, third, *_ = [*map(text_of, element), "", "", ""]
        written = {
            "msup": first + superscripts.power(second),
            "msub": first + superscripts.index(second),
            "msubsup": first + superscripts.index(second) + superscripts.power(third),
            "mfrac": f" {superscripts.grouped(first)}/{superscripts.grouped(second)} ",
            "msqrt": f"√{superscripts.grouped(text_of(element))}",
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


def _replace(element: etree._Element, text: str) -> None:
    del element[:]
    element.text = "".join(char if char.isprintable() else " " for char in text)


def text_of(element: etree._Element) -> str:
    return "".join(map(str, element.itertext())).strip()
