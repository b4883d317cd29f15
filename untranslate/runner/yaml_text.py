"""Parses YAML as people mean it: no octal, base 60 or dates, no key twice, and no runaway aliases."""

import re
from typing import Any

import yaml

from untranslate.errors import UserError

_MOST_VALUES = 20_000
_MERGE = "tag:yaml.org,2002:merge"


class _Loader(yaml.SafeLoader):
    def construct_number(self, node: yaml.ScalarNode) -> Any:
        # YAML 1.1 reads the time limit 12:00:00 in base 60, and 0700 in base 8.
        if ":" in node.value:
            return node.value
        if node.tag.endswith("float"):
            return self.construct_yaml_float(node)
        decimal = re.fullmatch(r"[-+]?[\d_]+", node.value)
        return int(node.value.replace("_", "")) if decimal else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_number)
_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.construct_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def parse_yaml(text: str, name: str) -> Any:
    """The value of `text`. Errors begin with `name`."""
    try:
        root = yaml.compose(text, _Loader)
        if root is None:
            return None
        _check(root, name)
        return _Loader("").construct_document(root)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = str(getattr(error, "problem", error)).partition("\n")[0]
        raise UserError(f"{name}{where}: not valid YAML: {problem}") from None
    except (ValueError, LookupError, RecursionError) as error:  # such as `!!bool maybe`
        raise UserError(f"{name}: not valid YAML: {error}") from None


def _check(root: yaml.Node, name: str) -> None:
    """Walks the text as its aliases would expand, which for one that holds itself never ends."""
    waiting, seen = [root], 1
    while waiting:
        node = waiting.pop()
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            _refuse_repeated_keys(node, name)
            children = [part for pair in node.value for part in pair]
        seen += len(children)
        if seen > _MOST_VALUES:
            raise UserError(f"{name}: more than {_MOST_VALUES:,} values, with its aliases written out")
        waiting += children


def _refuse_repeated_keys(mapping: yaml.MappingNode, name: str) -> None:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE:
            line = key.start_mark.line + 1
            if key.value in lines:
                raise UserError(
                    f"{name}, line {line}: the key {key.value!r} is already on line {lines[key.value]}"
                )
            lines[key.value] = line
