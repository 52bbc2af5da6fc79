"""Checks on the words, phrases and characters that a draft uses."""

import unicodedata
from collections.abc import Mapping

import regex

from reflection.checks import values
from reflection.checks.kind import CheckKind, Mend, check, met, unmet
from reflection.core.verdict import Finding, Reading
from reflection.text.phrases import counted
from reflection.text.visible import visible
from reflection.text.words import find_term


def _named(term: str) -> str:
    """A term as a writer should hear of it: small models would copy the star in `refund*`."""
    bare = regex.sub(r"(?<=[^\s*])\*(?!\S)", "", term)
    return f'the {"phrase" if " " in bare else "word"} "{bare}"'


def _places(text: str, term: str) -> list[slice]:
    """Where a reader sees the term. One that has Markdown or an address in it is looked for as written too."""
    seen = visible(text)
    places = [seen.written(*span) for span in find_term(seen.text, term)]
    if not places and regex.search(r"[^\w\s*'’-]|[-*_]{2}|^[-*_]|^http", term):
        return [slice(*span) for span in find_term(text, term)]
    return places


def _listed(terms: list[str]) -> str:
    return ", ".join(f'"{term}"' for term in terms)


@check("include", values.TERMS, lambda terms: f"includes {_listed(terms)}", mend="add")
def include(terms: list[str], text: str) -> Reading:
    """Words or phrases that must all appear; refund* takes any ending."""
    findings = [
        Finding(problem=f"The answer lacks {_named(term)}.", fix=f"Include {_named(term)}.")
        for term in terms
        if not _places(text, term)
    ]
    present = len(terms) - len(findings)
    shown = f"{present} of {counted(len(terms), 'term')}"
    return unmet(present / len(terms), shown, findings) if findings else met(shown, "Every term is there.")


@check("exclude", values.TERMS, lambda terms: f"avoids {_listed(terms)}", mend="rewrite")
def exclude(terms: list[str], text: str) -> Reading:
    """Words or phrases that must not appear."""
    findings = []
    for term in terms:
        if spans := _places(text, term) or [slice(*span) for span in find_term(text, term)]:  # in a link too
            quote = text[spans[0]]
            times = f" {len(spans)} times" if len(spans) > 1 else ""
            fix = f"Do not use {_named(term)}{' in any form' if term.endswith('*') else ''}."
            findings.append(Finding(quote=quote, problem=f'The answer uses "{quote}"{times}.', fix=fix))
    avoided = len(terms) - len(findings)
    shown = f"{avoided} of {counted(len(terms), 'term')} avoided"
    return unmet(avoided / len(terms), shown, findings) if findings else met(shown, "No such term is there.")


def _uses_kind(name: str, bound: str, mend: Mend | None = None) -> CheckKind:
    def describe(wanted: Mapping[str, int]) -> str:
        return ", ".join(f'"{term}" {bound} {counted(times, "time")}' for term, times in wanted.items())

    def measure(wanted: Mapping[str, int], text: str) -> Reading:
        counts = {term: len(_places(text, term)) for term in wanted}
        findings, shares = [], []
        for term, count in counts.items():
            times = wanted[term]
            is_met = count >= times if bound == "at least" else count <= times
            shares.append(1 if is_met else min(count, times) / max(count, times))
            if not is_met:
                problem = f"The answer uses {_named(term)} {counted(count, 'time')}."
                fix = f"Use {_named(term)} {bound} {counted(times, 'time')}."
                findings.append(Finding(problem=problem, fix=fix))
        shown = ", ".join(f"{term} × {count:,}" for term, count in counts.items())
        if findings:
            return unmet(sum(shares) / len(shares), shown, findings)
        return met(shown, "Each term is used as often as it should be.")

    about = f"A term {bound} so many times, as in refund:2."
    return CheckKind(name, about, values.USES, describe, measure, mend)


@check("exclude_chars", values.CHARACTERS, 'avoids "{}"'.format, mend="rewrite")
def exclude_chars(signs: str, text: str) -> Reading:
    """Characters that must not appear, such as !—"""
    findings, total = [], 0
    for sign in regex.findall(r"\X", signs):
        if sign in text and (found := regex.search(rf"\w{{0,30}}{regex.escape(sign)}", text)):
            name, count = _sign_name(sign), text.count(sign)
            problem = f"The answer uses {name} {counted(count, 'time')}."
            findings.append(Finding(quote=found[0], problem=problem, fix=f"Do not use {name} at all."))
            total += count
    if findings:
        return unmet(1 / (1 + total), f"{total:,} found", findings)
    return met("none found", "No such character is there.")


def _sign_name(sign: str) -> str:
    is_mark = len(sign) == 1 and unicodedata.category(sign).startswith("P")
    return f"the {unicodedata.name(sign).lower()} ({sign})" if is_mark else f'the character "{sign}"'


_USES = (_uses_kind("min_uses", "at least", mend="add"), _uses_kind("max_uses", "at most"))
KINDS = (include, exclude, *_USES, exclude_chars)
