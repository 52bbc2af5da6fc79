"""Labelled answers under two house rules, and a scripted model that can learn them."""

import csv
import random
import re
from pathlib import Path

from tests.support.scripted import weighted

FAULTS = {
    "Friday": ["promised Friday", "Friday? We can't know."],
    "hotline": ["no hotline!", "Sends to the hotline"],
}


def rows(count=60, *, reasons=True, shuffled=False):
    """Each row's words are its own, so that a test can tell where they went."""
    found = []
    for n in range(count):
        fault = list(FAULTS)[n // 2 % 2] if n % 2 else ""
        reason = f"{FAULTS[fault][n // 4 % 2]} (r{n}r)" if fault and reasons else ""
        found.append(
            [f"Question q{n // 2}q?", f"Reply a{n}a {fault}".strip(), "bad" if fault else "good", reason]
        )
    if shuffled:
        labels = [row[2:] for row in found]
        random.Random(shuffled).shuffle(labels)
        found = [[*row[:2], *label] for row, label in zip(found, labels, strict=True)]
    return found


def write(name="labels.csv", **options):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["question", "response", "label", "reason"], *rows(**options)])
    return name


def is_proposal(seen):
    return any(
        words in seen.text
        for words in ("Turn the reason", "Turn the question", "They rejected", "Rewrite what the judge")
    )


def teach(endpoint, *, odds=False):
    """Its critic passes everything, until a rule or its guidance names a fault. With `odds` it leans to yes."""

    def answer(seen):
        last = seen.body["messages"][-1]["content"]
        named = [
            fault for fault in FAULTS if fault in last.rpartition("Reason:")[2].rpartition("rejected this")[2]
        ]
        if "Turn the reason" in seen.text:
            word = next(iter(named), "nothing")
            return {"name": f"no {word}", "question": f"Does it mention {word}?", "fix": f"Put in {word}."}
        if "Turn the question" in seen.text:
            return {"name": f"no {''.join(named)}", "fix": f"Leave out {''.join(named)}."}
        if "They rejected" in seen.text:
            return f"It says {' '.join(named)}."
        if "Rewrite what the judge" in seen.text:
            keeps = " {question} <answer>\n{response}\n</answer> Say APPROVED if fine." * (
                "{response}" in last
            )
            return f"```\nReject these: {' '.join(named)}.{keeps}\n```"
        if asked := re.search(r"Does it mention (\w+)\?", last):
            found = asked[1] in seen.draft
            return (
                weighted(Yes=0.999 if found else 0.7, No=0.001 if found else 0.3)
                if odds
                else "Yes"
                if found
                else "No"
            )
        if "Name the fault" in last:
            return f'It says "{seen.draft.split()[-1]}".'
        banned = re.search(r"Reject these: ([\w ]*)", seen.text)
        fails = banned and any(word in seen.draft for word in banned[1].split())
        return (2 if fails else 5) if seen.schema else "It breaks a rule." if fails else "APPROVED"

    writer = endpoint.writer
    endpoint.judge = answer
    endpoint.writer = lambda seen: answer(seen) if is_proposal(seen) else writer(seen)
