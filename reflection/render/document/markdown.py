"""A model's Markdown as HTML: no raw HTML, no images, and no link that hides where it leads."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reflection.render.document import maths
from reflection.render.html import escape

_OPERATOR = re.compile(r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])|(?<=[A-Za-z0-9)])\*\*(?=[0-9])")
_TABLE_ROW = re.compile(r"<tr>(.*?)</tr>", re.DOTALL)
_STRUCTURES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Dict)
_MOST_COLOURED = 20_000  # characters; some lexers are slow on long input


class MarkupBlock(NamedTuple):
    """A paragraph, a heading or a list's item is one line. Code has its lines, and a table its rows."""

    kind: str
    lines: Sequence[str]


def blocks(text: str) -> list[MarkupBlock]:
    if _is_bare_code(text):
        return [_code(text, "python")]
    parser, found = _parser(), []
    for tokens in _groups(parser.parse(text)):
        if tokens[0].type in ("fence", "code_block"):
            found.append(_code(tokens[0].content, tokens[0].info.strip().partition(" ")[0]))
            continue
        markup = parser.renderer.render(tokens, parser.options, {}).strip()
        if tokens[0].type == "table_open":
            found.append(MarkupBlock("table", _TABLE_ROW.findall(markup)))
        else:
            found.append(MarkupBlock("heading" if tokens[0].type == "heading_open" else "text", [markup]))
    return found


def verbatim(text: str) -> list[MarkupBlock]:
    """A text that is not Markdown, such as a prompt: each line is a block, as it was typed."""
    return [MarkupBlock("text", [escape(line)]) for line in text.split("\n")]


def _is_bare_code(text: str) -> bool:
    """Python or JSON with no fence, whose indents and underscores Markdown would take."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return any(isinstance(node, _STRUCTURES) for node in ast.walk(ast.parse(text)))
    return False


def _groups(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each item of a list is a list of its own, with the number that it has there."""
    group: list[Token] = []
    number = 0
    for token in tokens:
        group.append(token)
        if token.level == 1 and token.type == "list_item_close":
            opening = group[0].copy(attrs={"start": int(group[0].attrs.get("start", 1)) + number})
            yield [opening, *group[1:], opening.copy(nesting=-1, attrs={})]
            group, number = group[:1], number + 1
        elif token.level == 0 and token.nesting <= 0:
            if not number:
                yield group
            group, number = [], 0


@lru_cache(maxsize=64)
def _code(source: str, language: str) -> MarkupBlock:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    with suppress(ClassNotFound):
        lexer = get_lexer_by_name(language if len(source) < _MOST_COLOURED else "", stripnl=False)
        coloured = highlight(source, lexer, HtmlFormatter(nowrap=True, classprefix="py-"))
        return MarkupBlock("code", coloured.removesuffix("\n").split("\n"))
    return MarkupBlock("code", [escape(line) for line in source.removesuffix("\n").split("\n")])


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True}).disable(["autolink", "reference"])
    parser.inline.ruler.before("escape", "formula", maths.find_formula)
    parser.inline.ruler.before("emphasis", "operator", _operator)
    parser.add_render_rule("formula", lambda _, tokens, place, *rest: maths.drawn(tokens[place]))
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
