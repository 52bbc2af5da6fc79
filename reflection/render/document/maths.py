"""LaTeX in a model's Markdown as MathML, which a browser draws with no script or font of ours."""

import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reflection.render.html import escape

# Single dollars hug their formula and touch no word, so "$5 to $10" stays a price.
_FORMULA = re.compile(
    r"\$\$(?P<display>[^$]{1,2000})\$\$|\\\[(?!\d+\\\])(?P<bracketed>.{1,2000}?)\\\]|\\\((?P<inline>.{1,500}?)\\\)"
    r"|(?<![\w$])\$(?=\S)(?P<hugged>[^$\n]{1,500})(?<=\S)\$(?![A-Za-z0-9$])",
    re.DOTALL,
)
# No link, colour or size: a formula must not hide a part of itself, or cover the page.
_ATTRIBUTES = ("mathvariant", "stretchy", "fence", "form", "accent", "displaystyle", "linethickness")


def find_formula(state: StateInline, silent: bool) -> bool:
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content, token.markup = found[found.lastgroup or 0], found[0]
        token.info = "block" if found.lastgroup in ("display", "bracketed") else "inline"
    state.pos = found.end()
    return True


def drawn(token: Token) -> str:
    try:
        inner = _mathml(token.content)
    except Exception:
        return escape(token.markup)
    return f'<math alttext="{escape(token.markup)}" display="{token.info}">{inner}</math>'


@lru_cache(maxsize=256)
def _mathml(latex: str) -> str:
    from latex2mathml.converter import convert_to_element

    return "".join(map(_element, convert_to_element(latex)))


def _element(element: Element) -> str:
    name = "mrow" if element.tag == "mphantom" else element.tag
    kept = "".join(f' {key}="{escape(value)}"' for key, value in element.items() if key in _ATTRIBUTES)
    return f"<{name}{kept}>{escape(unescape(element.text or ''))}{''.join(map(_element, element))}</{name}>"
