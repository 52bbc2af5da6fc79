"""The numbers of lists, clauses and headings, which Word counts and does not write down."""

import re

from reflection.evidence.documents.formats.numerals import numeral, whole
from reflection.evidence.documents.formats.word.styles import Element, attribute, is_on


class Lists:
    def __init__(self, part: Element | None) -> None:
        def by(tag: str, key: str) -> dict[str, Element]:
            return {} if part is None else {attribute(one, key): one for one in part.iterchildren(tag)}

        self._lists = by("{*}num", "numId")
        self._designs = by("{*}abstractNum", "abstractNumId")
        self._by_style = {attribute(one.find("{*}styleLink")): one for one in self._designs.values()}
        self._levels: dict[str, tuple[Element, dict[int, Element], dict[int, int]]] = {}
        self._counts: dict[Element, dict[int, int]] = {}

    def next_label(self, list_id: str, depth: int | None, style: str) -> str:
        """Counts one item. Without a depth, it is at the level that names its style."""
        if not (found := self._definition(list_id)):
            return ""
        design, levels, restarts = found
        if depth is None:
            depth = next(
                (at for at, level in levels.items() if style and _value(level, "pStyle") == style), 0
            )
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

    def _definition(self, list_id: str) -> tuple[Element, dict[int, Element], dict[int, int]] | None:
        if list_id in self._lists and list_id not in self._levels:
            listing = self._lists[list_id]
            design = self._designs.get(_value(listing, "abstractNumId"), listing)
            if link := _value(design, "numStyleLink"):
                design = self._by_style.get(link, design)
            levels = {_depth(level): level for level in (*design.iter("{*}lvl"), *listing.iter("{*}lvl"))}
            restarts = {
                _depth(change): whole(start, 1)
                for change in listing.iter("{*}lvlOverride")
                if (start := _value(change, "startOverride"))
            }
            self._levels[list_id] = (design, levels, restarts)
        return self._levels.get(list_id)


def _depth(level: Element) -> int:
    return min(whole(attribute(level, "ilvl"), 0), 9)


def _value(parent: Element, name: str) -> str:
    return attribute(parent.find(f".//{{*}}{name}"))
