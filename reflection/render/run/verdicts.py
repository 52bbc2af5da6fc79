"""A draft's verdicts, and its text with their quotes highlighted."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from reflection.core.draft import POLISH, Draft
from reflection.core.events import OWN_ANSWER, Slot
from reflection.core.verdict import Finding, Verdict
from reflection.models.request import Live
from reflection.render import diff_html, html, story
from reflection.render.diff import Piece
from reflection.render.run import evidence, overview
from reflection.runs.run import Run
from reflection.text.phrases import counted
from reflection.text.words import find_quote

_TONES: dict[str, html.Tone] = {"passes": "good", "fails": "bad", "unscored": "warn"}
_SOURCES = {
    "code": "measured by code",
    "person": "written by a person",
    "evidence": "checked against evidence",
    "opinion": "a model's opinion",
}
_locate = lru_cache(maxsize=512)(find_quote)


def _quotes(draft: Draft) -> dict[str, tuple[int, int]]:
    """The quotes that really are in the draft, in the order of the text."""
    findings = [
        *(finding for verdict in draft.verdicts for finding in verdict.findings),
        *(draft.suggestions or ()),
    ]
    quotes = (finding.quote for finding in findings if finding.quote)
    found = {quote: span for quote in quotes if (span := _locate(draft.text, quote))}
    return dict(sorted(found.items(), key=lambda item: item[1][::-1]))


def quote_numbers(draft: Draft) -> dict[str, int]:
    return {quote: number for number, quote in enumerate(_quotes(draft), 1)}


def highlighted(draft: Draft, pieces: Sequence[Piece] = ()) -> str:
    """With the `pieces` of a diff that leads to this draft, its changes are marked too."""
    spans = list(_quotes(draft).values())

    def show(first: int, last: int) -> str:
        edges = sorted({first, last, *(edge for span in spans for edge in span if first < edge < last)})
        parts = []
        for start, end in pairwise(edges):
            text = html.escape(draft.text[start:end])
            parts.append(html.tag("mark", text) if any(low <= start < high for low, high in spans) else text)
            if numbers := [str(number) for number, span in enumerate(spans, 1) if span[1] == end]:
                parts.append(html.tag("sup", ",".join(numbers)))
        return "".join(parts)

    return diff_html.inline(pieces, show) if pieces else html.block(show(0, len(draft.text)), "rs-scroll")


def listed(run: Run, draft: Draft, live: Mapping[Slot, Live]) -> str:
    asked = {
        slot: stream
        for slot, stream in live.items()
        if slot.critic not in ("", OWN_ANSWER)
        and (slot.iteration == draft.iteration or (not slot.iteration and not draft.critiqued))
    }
    writing = asked.pop(Slot(draft.iteration, POLISH, "suggestions"), None)
    judged = _failed_first(draft, lambda verdict: story.aspect_name(run, verdict))
    numbers = quote_numbers(draft)
    better = "".join(finding(one, number=numbers.get(one.quote)) for one in draft.suggestions or ())
    better = better or (overview.streaming(replace(writing, text=readable(writing.text))) if writing else "")
    better = html.tag("div", html.bold("Could be better") + better, "rs-verdict") if better else ""
    return (judged + better if draft.failing else better + judged) + (_pending(asked) if asked else "")


def readable(streamed: str) -> str:
    """The sentences of a reply that is still arriving, without its JSON."""
    if not streamed.lstrip().startswith("{"):
        return streamed.replace("**", "")
    return " ".join(re.findall(r'"(?:reason|problem|fix)":\s*"((?:[^"\\]|\\.)*)', streamed)).replace(
        '\\"', '"'
    )


def unattached(draft: Draft) -> str:
    """The verdicts on a draft that is shown without its run."""
    return _failed_first(draft, lambda verdict: verdict.aspect)


def _failed_first(draft: Draft, name_of: Callable[[Verdict], str]) -> str:
    """What failed is open, and what passed is folded."""
    numbers, parts, passed = quote_numbers(draft), [], {}
    for verdict in sorted(draft.verdicts, key=lambda verdict: verdict.observe):
        name = name_of(verdict)
        if verdict.passed and not (verdict.unchecked or verdict.advisory):
            passed[name] = _verdict(verdict, name, numbers)
        else:
            parts.append(_verdict(verdict, name, numbers))
    if passed:
        summary = f"{html.chip(f'✓ {len(passed)} passed', 'good')} {html.small(', '.join(passed))}"
        parts.append(html.folded(summary, "".join(passed.values()), "rs-verdict"))
    return "".join(parts)


def _verdict(verdict: Verdict, name: str, numbers: Mapping[str, int]) -> str:
    sign, word = story.standing(verdict)
    sign = "" if verdict.advisory else sign  # it neither passes nor fails the draft
    facts = [
        _SOURCES[verdict.source] if verdict.score is not None else "",
        f"given as {verdict.shown}"
        if re.search(r"\d/\d|%", verdict.shown) and verdict.source != "code"
        else "",
        f"read as {verdict.read_as}" if verdict.read_as and verdict.source != "code" else "",
    ]
    said = story.reason(verdict)
    is_question = verdict.advisory or (verdict.odds is not None and bool(verdict.findings))
    facts.append(said if is_question else "")
    title = html.row(
        html.bold(name),
        html.chip(f"{sign} {story.shown(verdict)}", "plain" if verdict.observe else _TONES[word]),
        html.small("observing only" if verdict.observe and not verdict.advisory else ""),
    )
    if provenance := " · ".join(filter(None, facts)):
        title = html.folded(title, html.small(provenance, "p"), "rs-provenance")
    reason = "" if is_question else html.small(said, "p")
    findings = "".join(finding(found, number=numbers.get(found.quote)) for found in verdict.findings)
    if verdict.claims:
        fixes = {found.quote: found.fix for found in verdict.findings}
        findings = "".join(evidence.claim(claim, fixes.get(claim.quote, "")) for claim in verdict.claims)
    elif findings and (verdict.passed or verdict.observe):
        remarks = html.small(counted(len(verdict.findings), "remark") + ", not sent to the writer", "summary")
        findings = html.tag("details", remarks + findings)
    unchecked = "".join(map(evidence.unchecked, verdict.unchecked))
    return html.tag("div", title + reason + findings + unchecked, "rs-verdict")


def finding(found: Finding, aspect: str = "", number: int | None = None) -> str:
    parts = [
        html.chip(aspect) if aspect else "",
        html.tag("mark", html.escape(found.quote)) + html.tag("sup", str(number)) if number else "",
        html.small(f"(quotes “{found.quote}”, which is not in the draft)")
        if found.quote and not (number or aspect)
        else "",
        html.escape(found.problem),
        f"<b>→</b> {html.escape(found.fix)}" if found.fix else "",
    ]
    source = "" if aspect else evidence.passage(found.passage)
    return f'<div class="rs-finding" dir="auto">{" ".join(filter(None, parts))}{source}</div>'


def _pending(asked: Mapping[Slot, Live]) -> str:
    names = ", ".join((slot.aspect or slot.critic).replace("_", " ") for slot in asked)
    title = html.row(html.tag("span", "judging…", "rs-chip rs-info rs-busy"), html.small(names))
    news = dict.fromkeys(stream.waiting or readable(stream.text)[-300:] for stream in asked.values())
    return html.tag("div", title + "".join(html.small(line, "p") for line in news), "rs-verdict")
