"""What a page's own style sheets declare for an element, as on a wide screen. Linked sheets are not fetched."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import cssselect2
import tinycss2

_DECIDING = re.compile(
    "display|visibility|opacity|font-size|color|position|left|top|text-indent|overflow|(max-)?height"
)
_PLAIN = ("ident", "number", "dimension", "percentage")
_SCREEN = re.compile(r"(?:only|screen|all|and|\s|\(\s*min-width[^)]*\))*")
# What linked sheets nearly always say.
_DEFAULTS = (
    "[hidden], template, noscript, dialog, .hidden, .d-none, .is-hidden {display: none} dialog[open] {display: block}"
)


class Styles:
    def __init__(self, sheets: list[Any]) -> None:
        self._matcher = cssselect2.Matcher()
        for css in (_DEFAULTS, *(sheet.text or "" for sheet in sheets if _is_for_screen(sheet.get("media", "")))):
            with suppress(RecursionError):
                for rule in _rules_in(tinycss2.parse_stylesheet(css)):
                    if declarations := _declarations(rule.content):
                        for selector in _selectors(rule.prelude):
                            self._matcher.add_selector(selector, declarations)

    def of(self, element: cssselect2.ElementWrapper) -> dict[str, str]:
        """The declarations that win."""
        matched = [one for *_, pseudo, own in self._matcher.match(element) if not pseudo for one in own]
        ranked = sorted(matched + _declarations(element.etree_element.get("style", "")), key=lambda one: one[0])
        return {name: value for _, name, value in ranked}


def _selectors(prelude: list[Any]) -> Iterator[Any]:
    """Without those that use ~, which takes time and memory by the square of an element's siblings."""
    for is_comma, tokens in groupby(prelude, lambda token: token == ","):
        if not is_comma and not re.search("~(?!=)", selector := tinycss2.serialize(tokens)):
            with suppress(cssselect2.SelectorError, SyntaxError, NotImplementedError):
                yield from cssselect2.compile_selector_list(selector)


def _declarations(block: Any) -> list[tuple[bool, str, str]]:
    return [
        (one.important, one.lower_name, " ".join(v.serialize() for v in one.value if v.type in _PLAIN).lower())
        for one in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if one.type == "declaration" and _DECIDING.fullmatch(one.lower_name)
    ]


def _is_for_screen(media: str) -> bool:
    return any(_SCREEN.fullmatch(query) for query in media.lower().split(","))


def _rules_in(rules: list[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            is_media = rule.lower_at_keyword == "media" and _is_for_screen(tinycss2.serialize(rule.prelude))
            if is_media or rule.lower_at_keyword == "layer":
                yield from _rules_in(tinycss2.parse_rule_list(rule.content))
