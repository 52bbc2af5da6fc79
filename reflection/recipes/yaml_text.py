"""A recipe's YAML, read as its author meant it and written so that it diffs well."""

from typing import Any

import yaml

from reflection.errors import BadInput
from reflection.text.phrases import shorten

_TAG = "tag:yaml.org,2002:"
_GUESSED = {f"{_TAG}{kind}" for kind in ("int", "float", "bool", "timestamp", "null", "value")}
_READ_BY_YAML = ("json", "arithmetic")  # a schema's numbers are numbers, and this check's `yes` is true


def load(text: str) -> Any:
    try:
        loader = yaml.SafeLoader(text)
        if root := loader.get_single_node():
            _keep_as_typed(root, set(), retag=True)
        return loader.construct_document(root) if root else None
    except BadInput:
        raise
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "unreadable text"
        raise BadInput(f"The recipe is not valid YAML{where} ({problem}); correct it.") from None


def dump(settings: dict[str, Any]) -> str:
    return yaml.dump(settings, Dumper=_ReadableDumper, sort_keys=False, allow_unicode=True, width=100)


def _keep_as_typed(node: yaml.Node, seen: set[int], *, retag: bool) -> None:
    """YAML takes 007 for 7, 12:30 for 750 and `no` for false. As text, a setting still reads them rightly."""
    if isinstance(node, yaml.ScalarNode):
        node.tag = f"{_TAG}str" if retag and node.tag in _GUESSED else node.tag
    elif id(node) not in seen:  # aliases may repeat a node without end
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                _keep_as_typed(item, seen, retag=retag)
            return
        _refuse_repeats([key for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        for key, value in node.value:
            _keep_as_typed(key, seen, retag=retag)
            as_text = retag and key.value not in _READ_BY_YAML and not _is_plainly_typed(value)
            _keep_as_typed(value, seen, retag=as_text)


def _is_plainly_typed(node: yaml.Node) -> bool:
    """Nothing, true, false, or a whole number that reads back as it was typed."""
    match node.tag.removeprefix(_TAG):
        case "bool":
            return node.value.lower() in ("true", "false")
        case "int":
            return "_" in node.value or (node.value.isdecimal() and node.value == str(int(node.value)))
    return node.tag == f"{_TAG}null"


def _refuse_repeats(keys: list[yaml.ScalarNode]) -> None:
    lines: dict[str, int] = {}
    for key in keys:
        line = key.start_mark.line + 1
        if key.value in lines:
            raise BadInput(
                f"The recipe gives “{shorten(key.value, 40)}” twice, at lines {lines[key.value]} and {line}; "
                "join them into one."
            )
        lines[key.value] = line


class _ReadableDumper(yaml.SafeDumper):
    """Writes prompts as blocks, so that they diff well."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_ReadableDumper.add_representer(str, _ReadableDumper.represent_text)
