"""A model's Markdown as HTML: no raw HTML, no images, and no link that hides where it leads."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reflection.render.html import escape

_OPERATOR = re.compile(r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])|(?<=[A-Za-z0-9)])\*\*(?=[0-9])")


def blocks(text: str) -> list[str]:
    """Each paragraph, list, table or the like."""
    parser, groups = _parser(), list[list[Token]]()
    for token in parser.parse(text):
        if token.level == 0 and token.nesting >= 0:
            groups.append([])
        groups[-1].append(token)
    return [parser.renderer.render(group, parser.options, {}) for group in groups]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True}).disable(["autolink", "reference"])
    parser.inline.ruler.before("emphasis", "operator", _operator)
    for name in ("link_open", "link_close", "image"):
        parser.add_render_rule(name, _spelled_out)
    return parser


def _operator(state: StateInline, silent: bool) -> bool:
    """The stars of 2*3*4 are not emphasis."""
    if not (found := _OPERATOR.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _spelled_out(renderer: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    token = tokens[place]
    if token.type == "image":
        return escape(f"[image: {token.content}] ({token.attrs['src']})")
    if token.type == "link_open":
        return ""
    opening = next(tokens[at] for at in range(place, -1, -1) if tokens[at].type == "link_open")
    return escape(f" ({opening.attrs['href']})")
