"""Word's properties, which an element has itself or takes from its style."""

import re

from lxml import etree

Element = etree._Element
Properties = dict[str, Element]


def kind(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    if element is None:
        return ""
    return element.get(element.tag.removesuffix(kind(element)) + name, "")


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def own(element: Element, group: str) -> Properties:
    """The properties in a group such as rPr."""
    return {
        kind(one): one
        for found in element.iterchildren(f"{{*}}{group}")
        for one in found.iterchildren("{*}*")
    }


class Styles:
    def __init__(self, part: Element | None) -> None:
        found = () if part is None else part.iter("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in found}
        self._inherited: dict[tuple[str, str], Properties] = {}

    def properties(self, style: str, group: str) -> Properties:
        if (style, group) not in self._inherited:
            self._inherited[style, group] = {
                name: one for base in reversed(self._lineage(style)) for name, one in own(base, group).items()
            }
        return self._inherited[style, group]

    def heading_level(self, style: str) -> int:
        """Ids are in the author's language, but the built-in names are always English."""
        name = attribute(self._styles[style].find("{*}name")) if style in self._styles else ""
        match = re.fullmatch(r"title|heading (\d)", name.lower())
        return int(match[1] or 0) + 1 if match else 0

    def sets_first_row_apart(self, style: str) -> bool:
        parts = (part for base in self._lineage(style) for part in base.iterchildren("{*}tblStylePr"))
        return any(attribute(part, "type") == "firstRow" for part in parts)

    def _lineage(self, style: str) -> list[Element]:
        found: list[Element] = []
        while style in self._styles and len(found) < 20:  # styles may be based on each other in a ring
            found.append(self._styles[style])
            style = attribute(found[-1].find("{*}basedOn"))
        return found
