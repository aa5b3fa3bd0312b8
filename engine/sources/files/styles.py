"""The rules of a page's own style sheets that decide whether text is shown, as on a wide screen.

Selectors of tags, classes, ids and attributes are understood, and their nesting. Linked sheets are not fetched.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|font-size|color|position|left|top|text-indent|overflow|(?:max-)?height)"
    r"\s*:([^;!]*)(!\s*important)?"
)
_PART = re.compile(r"""[.#]?[\w-]+|\*|\[([\w-]+)(?:=["']?([^\]"']*)["']?)?\]""")
_SCREEN = re.compile(r"(?:only|screen|all|and|\s|\(\s*min-width[^)]*\))*")
# What linked sheets nearly always say.
_DEFAULTS = (
    "[hidden], template, noscript, dialog, .hidden, .d-none, .is-hidden {display: none} dialog[open] {display: block}"
)
_INLINE = (1_000,)


class _Rule(NamedTuple):
    steps: list[str]  # compound selectors, with " " or ">" between them
    rank: tuple[int, ...]  # specificity, then order
    declarations: list[tuple[str, str, str]]


class Styles:
    def __init__(self, sheets: list[Any]) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)  # by one thing that the element must have
        css = [_DEFAULTS, *(sheet.text or "" for sheet in sheets if _is_for_screen(sheet.get("media", "")))]
        for order, (selectors, body) in enumerate(rule for text in css for rule in _rules_in(text)):
            if declarations := _DECLARATION.findall(body.lower()):
                for selector in selectors.split(","):
                    self._add(selector, order, declarations)

    def _add(self, selector: str, order: int, declarations: list[tuple[str, str, str]]) -> None:
        steps = [step.strip() or " " for step in re.split(r"(\s*>\s*|\s+)", selector.strip())]
        if len(steps) < 16 and all(step and not _PART.sub("", step) for step in steps[::2]):
            marks = [part[0][0] for step in steps[::2] for part in _PART.finditer(step)]
            rank = (marks.count("#"), marks.count(".") + marks.count("["), sum(map(str.isalpha, marks)), order)
            key = [*_PART.finditer(steps[-1])][-1]
            name = f"[{key[1].lower()}" if key[1] else key[0] if key[0][0] in ".#" else key[0].lower()
            self._rules[name].append(_Rule(steps, rank, declarations))

    def of(self, element: Any) -> dict[str, str]:
        """The declarations that win."""
        keys = ["*", element.tag, f"#{element.get('id')}", *(f"[{name}" for name in element.attrib)]
        keys += [f".{name}" for name in element.get("class", "").split()]
        rules = [rule for key in keys for rule in self._rules.get(key, ()) if _selects(rule.steps, element)]
        if inline := element.get("style"):
            rules.append(_Rule([], _INLINE, _DECLARATION.findall(_uncommented(inline).lower())))
        ranked = [
            (bool(important), rule.rank, name, value) for rule in rules for name, value, important in rule.declarations
        ]
        return {name: value.strip() for *_, name, value in sorted(ranked, key=lambda entry: entry[:2])}


def _uncommented(css: str) -> str:
    return re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", css, flags=re.DOTALL)


def _is_for_screen(media: str) -> bool:
    return any(_SCREEN.fullmatch(query) for query in media.lower().split(","))


def _rules_in(css: str) -> Iterator[tuple[str, str]]:
    opened: list[str] = []
    pieces = re.split("([{}])", _uncommented(css))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif opened:
            selectors = opened.pop()
            if all(at.startswith("@layer") or _is_for_screen(at.removeprefix("@media")) for at in opened):
                yield selectors, text


def _selects(steps: list[str], element: Any) -> bool:
    candidates = [element]
    for at in range(len(steps) - 1, -1, -2):
        matched = [candidate for candidate in candidates if _has(candidate, steps[at])]
        if not matched or not at:
            return bool(matched)
        if steps[at - 1] == ">":
            candidates = [parent for one in matched if (parent := one.getparent()) is not None]
        else:
            candidates = list(matched[0].iterancestors())
    return False


def _has(element: Any, compound: str) -> bool:
    def has(part: re.Match[str]) -> bool:
        if part[1]:
            return element.get(part[1].lower()) is not None and part[2] in (None, element.get(part[1].lower()))
        if part[0][0] == ".":
            return part[0][1:] in element.get("class", "").split()
        return part[0] == f"#{element.get('id')}" or part[0].lower() in ("*", element.tag)

    return all(map(has, _PART.finditer(compound)))
