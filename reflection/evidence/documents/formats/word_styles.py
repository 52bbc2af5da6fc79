"""What Word defines apart from the text: the properties of styles, and the numbers of lists."""

import re
from functools import cache

from lxml import etree

from reflection.evidence.documents.formats.numerals import numeral, whole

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
    return {kind(one): one for one in element.iterfind(f"{{*}}{group}/{{*}}*")}


class Styles:
    def __init__(self, part: Element | None) -> None:
        found = () if part is None else part.iter("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in found}
        self.properties = cache(self._properties)

    def _properties(self, style: str, group: str) -> Properties:
        return {name: one for base in self._lineage(style)[::-1] for name, one in own(base, group).items()}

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


class Lists:
    """The numbers of lists, clauses and headings, which Word counts and does not write down."""

    def __init__(self, part: Element | None) -> None:
        def by(tag: str, key: str) -> dict[str, Element]:
            return {} if part is None else {attribute(one, key): one for one in part.iterchildren(tag)}

        self._lists = by("{*}num", "numId")
        self._designs = by("{*}abstractNum", "abstractNumId")
        self._by_style = {attribute(one.find("{*}styleLink")): one for one in self._designs.values()}
        self._definition = cache(self._read_definition)
        self._counts: dict[Element, dict[int, int]] = {}

    def next_label(self, list_id: str, depth: int | None, style: str) -> str:
        """Counts one item. Without a depth, it is at the level that names its style."""
        if list_id not in self._lists:
            return ""
        design, levels, restarts = self._definition(self._lists[list_id])
        if depth is None:
            depth = next((at for at in levels if style and _value(levels[at], "pStyle") == style), 0)
        if depth not in levels:
            return ""

        def start(at: int) -> int:
            return whole(_value(levels[at], "start"), 0) if at in levels else 1

        counts = self._counts.setdefault(design, {})  # lists of one design count on from each other
        counts[depth] = restarts.pop(depth, counts.get(depth, start(depth) - 1) + 1)
        for at in [at for at in counts if at > depth]:
            if depth < whole(_value(levels[at], "lvlRestart") if at in levels else "", at):
                del counts[at]
        if _value(levels[depth], "numFmt") == "bullet":
            return "-"

        def number(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            in_digits = at not in levels or is_on(levels[depth].find("{*}isLgl"))
            form = "" if in_digits else _value(levels[at], "numFmt")
            return "" if form == "none" else numeral(counts.setdefault(at, start(at)), form)

        return re.sub(r"%(\d)", number, _value(levels[depth], "lvlText")[:100])

    def _read_definition(self, listing: Element) -> tuple[Element, dict[int, Element], dict[int, int]]:
        """A list's design, its levels, and the number at which a level starts anew."""
        design = self._designs.get(_value(listing, "abstractNumId"), listing)
        if link := _value(design, "numStyleLink"):
            design = self._by_style.get(link, design)
        levels = {_depth(level): level for level in (*design.iter("{*}lvl"), *listing.iter("{*}lvl"))}
        starts = {_depth(one): _value(one, "startOverride") for one in listing.iter("{*}lvlOverride")}
        return design, levels, {depth: whole(start, 1) for depth, start in starts.items() if start}


def _depth(level: Element) -> int:
    return min(whole(attribute(level, "ilvl"), 0), 9)


def _value(parent: Element, name: str) -> str:
    return attribute(parent.find(f".//{{*}}{name}"))
