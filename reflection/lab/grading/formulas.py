"""Comparing formulas with Math-Verify.

It runs in a process of its own: its time limits need a main thread, and a tower of powers can't be stopped otherwise.
"""

import json
import re
import subprocess
import sys
from functools import lru_cache

from reflection.lab.grading import final

_SECONDS = 30
_SYMBOLIC = re.compile(
    r"\\(?!(?:text|boxed|times|cdot|[dt]?frac|left|right)\b)[a-zA-Z]{2,}|\\[dt]?frac|\^|[√π∞]"
)
_AS_LATEX = str.maketrans({"π": r"\pi ", "∞": r"\infty ", "×": r"\times ", "·": r"\cdot "})
_PROGRAM = """
import json, sys
from math_verify import parse, verify
expected, *answers = json.load(sys.stdin)
given = next(filter(None, (parse(answer, fallback_mode="no_fallback") for answer in answers)), [])
print(verify(parse(expected), given))
"""


def is_formula(plain: str) -> bool:
    return (
        len(plain) < 300
        and bool(_SYMBOLIC.search(plain))
        and not re.search(r"(?<![\\a-z{])[a-z]{4}|:\\", plain)
    )


def same(answer: str, expected: str) -> bool:
    stated = next(final.stated(answer), answer if len(answer.split()) < 4 else "")
    ending = _as_latex(stated or answer.strip().rpartition("\n")[2]).replace("**", "")
    written = r"\s*".join(map(re.escape, "".join(_as_latex(expected).strip("$").split())))
    if re.search(rf"(?<![\w+*/^{{\\-])(?<![+*/-] ){written}(?![\w^{{(/\\]|\s*[+*/-]\s?[\w\\])", ending):
        return True
    return _verified(_in_math(expected), *([_in_math(stated)] if stated else []), _as_latex(answer[-2000:]))


@lru_cache(maxsize=1024)
def _verified(*texts: str) -> bool:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _PROGRAM],
            input=json.dumps(texts).encode(),
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False
    return done.stdout.strip() == b"True"


def _in_math(text: str) -> str:
    text = _as_latex(text.strip("*. "))
    return text if re.search(r"\$|\\[(\[]", text) else f"${text}$"


def _as_latex(text: str) -> str:
    text = re.sub(r"(?:√|(?<!\\)sqrt)(?:\(([^()]*)\)|(\w+))", r"\\sqrt{\1\2}", text)
    return text.translate(_AS_LATEX).replace("²", "^2").replace("³", "^3").replace("−", "-")
