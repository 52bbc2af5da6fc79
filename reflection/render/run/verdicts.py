"""A draft's verdicts, and its text with their quotes highlighted."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from reflection.core.draft import Draft
from reflection.core.events import Slot
from reflection.core.journal import Live
from reflection.core.run import Run
from reflection.core.verdict import Finding, Verdict
from reflection.render import html, story
from reflection.render.run import evidence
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
    quotes = (finding.quote for verdict in draft.verdicts for finding in verdict.findings if finding.quote)
    found = {quote: span for quote in quotes if (span := _locate(draft.text, quote))}
    return dict(sorted(found.items(), key=lambda item: item[1][::-1]))


def quote_numbers(draft: Draft) -> dict[str, int]:
    return {quote: number for number, quote in enumerate(_quotes(draft), 1)}


def highlighted(draft: Draft) -> str:
    spans = list(_quotes(draft).values())
    edges = sorted({0, len(draft.text), *(edge for span in spans for edge in span)})
    parts = []
    for start, end in pairwise(edges):
        text = html.escape(draft.text[start:end])
        parts.append(html.tag("mark", text) if any(low <= start < high for low, high in spans) else text)
        if numbers := [str(number) for number, span in enumerate(spans, 1) if span[1] == end]:
            parts.append(html.tag("sup", ",".join(numbers)))
    return html.block("".join(parts), "rs-scroll")


def listed(run: Run, draft: Draft, live: Mapping[Slot, Live]) -> str:
    numbers = quote_numbers(draft)
    ordered = sorted(draft.verdicts, key=lambda verdict: verdict.observe)
    done = [_verdict(verdict, story.aspect_name(run, verdict), numbers) for verdict in ordered]
    pending = [
        _pending(slot.aspect or slot.critic, stream)
        for slot, stream in live.items()
        if slot.iteration == draft.iteration and slot.critic
    ]
    return "".join(done + pending)


def unattached(draft: Draft) -> str:
    """The verdicts on a draft that is shown without its run."""
    numbers = quote_numbers(draft)
    return "".join(_verdict(verdict, verdict.aspect, numbers) for verdict in draft.verdicts)


def _verdict(verdict: Verdict, name: str, numbers: Mapping[str, int]) -> str:
    sign, word = story.standing(verdict)
    facts = [
        "observing only" if verdict.observe else "",
        _SOURCES[verdict.source] if verdict.score is not None else "",
        f"read as {verdict.read_as}" if verdict.read_as and verdict.source != "code" else "",
    ]
    title = html.row(
        html.bold(name),
        html.chip(f"{sign} {verdict.shown or word}", "plain" if verdict.observe else _TONES[word]),
        html.small(" · ".join(filter(None, facts))),
    )
    reason = html.small(story.reason(verdict), "p")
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


def _pending(name: str, stream: Live) -> str:
    title = html.row(html.bold(name), html.tag("span", "judging…", "rs-chip rs-info rs-busy"))
    return html.tag("div", title + html.small(stream.waiting or stream.text[-160:], "p"), "rs-verdict")
