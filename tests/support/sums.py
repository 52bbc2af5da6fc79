"""The numbered questions and the answers of a scripted experiment."""

import re

WRONG, RIGHT = "It is 1.", "It is 4242."


def number(seen):
    return int(re.search(r"sum (\d+)", seen.text)[1])


def is_revision(seen):
    return "Be specific" in seen.text
