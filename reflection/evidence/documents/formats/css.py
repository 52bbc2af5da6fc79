"""The styles that a page holds itself, as far as they change what its text says."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from lxml import etree

_PROPERTIES = {
    *("display", "visibility", "opacity", "font-size", "vertical-align"),
    *("text-decoration", "text-decoration-line", "list-style", "list-style-type"),
}
_MAX_NESTING = 5

Declared = tuple[tuple[bool, str, str], ...]  # whether it is important, the property, its value


def styles(root: etree._Element) -> list[tuple[etree._Element, dict[str, str]]]:
    """Each element that has any, as on a wide screen. Shorthands give their name to their parts."""
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        if _applies(sheet.get("media", "")):
            for selector, declared in _rules(tinycss2.parse_stylesheet(sheet.text or "", True, True)):
                matcher.add_selector(selector, declared)
    matched: dict[etree._Element, Declared] = {}
    if matcher.order:
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            if found := tuple(
                one for *_, pseudo, rule in matcher.match(wrapper) if not pseudo for one in rule
            ):
                matched[wrapper.etree_element] = found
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
                yield from (
                    (selector, declared) for selector in cssselect2.compile_selector_list(rule.prelude)
                )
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
