"""Checks on the words, phrases and characters that a draft uses."""

import unicodedata
from collections.abc import Mapping

import regex

from reflection.checks import values
from reflection.checks.kind import CheckKind, Mend, met, unmet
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


def include(terms: list[str], text: str) -> Reading:
    findings = [
        Finding(problem=f"The answer lacks {_named(term)}.", fix=f"Include {_named(term)}.")
        for term in terms
        if not _places(text, term)
    ]
    present = len(terms) - len(findings)
    shown = f"{present} of {counted(len(terms), 'term')}"
    return unmet(present / len(terms), shown, findings) if findings else met(shown, "Every term is there.")


def exclude(terms: list[str], text: str) -> Reading:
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


def _uses(wanted: Mapping[str, int], text: str, bound: str) -> Reading:
    findings, shares, counts = [], [], []
    for term, times in wanted.items():
        count = len(_places(text, term))
        short = count < times if bound == "at least" else count > times
        shares.append(min(count, times) / max(count, times) if short else 1)
        counts.append(f"{term} × {count:,}")
        if short:
            problem = f"The answer uses {_named(term)} {counted(count, 'time')}."
            findings.append(
                Finding(problem=problem, fix=f"Use {_named(term)} {bound} {counted(times, 'time')}.")
            )
    shown = ", ".join(counts)
    if findings:
        return unmet(sum(shares) / len(shares), shown, findings)
    return met(shown, "Each term is used as often as it should be.")


def exclude_chars(signs: str, text: str) -> Reading:
    findings, total = [], 0
    for sign in regex.findall(r"\X", signs):
        if count := text.count(sign):
            name, total = _sign_name(sign), total + count
            quote = regex.search(rf"\w{{0,30}}{regex.escape(sign)}", text)
            problem = f"The answer uses {name} {counted(count, 'time')}."
            findings.append(
                Finding(quote=quote[0] if quote else "", problem=problem, fix=f"Do not use {name} at all.")
            )
    if findings:
        return unmet(1 / (1 + total), f"{total:,} found", findings)
    return met("none found", "No such character is there.")


def _sign_name(sign: str) -> str:
    is_mark = len(sign) == 1 and unicodedata.category(sign).startswith("P")
    return f"the {unicodedata.name(sign).lower()} ({sign})" if is_mark else f'the character "{sign}"'


def _listed(terms: list[str]) -> str:
    return ", ".join(f'"{term}"' for term in terms)


def _uses_kind(name: str, bound: str, mend: Mend | None = None) -> CheckKind:
    return CheckKind(
        name,
        f"A term {bound} so many times, as in refund:2.",
        values.USES,
        lambda wanted: ", ".join(f'"{term}" {bound} {counted(n, "time")}' for term, n in wanted.items()),
        lambda wanted, text: _uses(wanted, text, bound),
        mend,
    )


KINDS = (
    CheckKind(
        "include",
        "Words or phrases that must all appear; refund* takes any ending.",
        values.TERMS,
        lambda terms: f"includes {_listed(terms)}",
        include,
        mend="add",
    ),
    CheckKind(
        "exclude",
        "Words or phrases that must not appear.",
        values.TERMS,
        lambda terms: f"avoids {_listed(terms)}",
        exclude,
        mend="rewrite",
    ),
    _uses_kind("min_uses", "at least", mend="add"),
    _uses_kind("max_uses", "at most"),
    CheckKind(
        "exclude_chars",
        "Characters that must not appear, such as !—",
        values.CHARACTERS,
        lambda signs: f'avoids "{signs}"',
        exclude_chars,
        mend="rewrite",
    ),
)
