"""Remove from a page what a browser would not show."""

import re
from typing import Any

_ZERO = re.compile(r"0*\.?0+(?:[a-z]*|%)")
_FAR_OFF = re.compile(r"-\d{3,}[\d.]*[a-z]+")
_INHERITED = ("visibility", "font-size", "color")  # so a child can show itself again


def drop_hidden(tree: Any) -> int:
    """Returns how many hidden parts had text."""
    from cssselect2 import ElementWrapper

    from engine.sources.files.styles import Styles  # its libraries would slow every start

    styles, parts = Styles(list(tree.iter("style"))), 0
    waiting: list[tuple[Any, dict[str, str]]] = [(ElementWrapper.from_html_root(tree), {})]
    removed = []
    while waiting:
        wrapper, inherited = waiting.pop()
        element = wrapper.etree_element
        # A page that hides its whole body only waits for its scripts.
        style = {} if element.tag in ("html", "head", "title", "style", "body") else inherited | styles.of(wrapper)
        if element.tag == "script":
            removed.append(element)  # trafilatura would read an article out of its JSON
        elif _is_removed(style):
            parts += bool(element.xpath(".//text()[normalize-space()][not(parent::script or parent::style)]"))
            removed.append(element)
        else:
            if _is_invisible(style):
                parts += bool(element.xpath("text()[normalize-space()]"))
                element.text = None
                for child in element:
                    child.tail = None
            passed = {name: style[name] for name in _INHERITED if name in style}
            waiting += [(child, passed) for child in wrapper.iter_children()]
    for element in removed:  # only now, since a selector may ask about an element's siblings
        element.clear(keep_tail=True)
    return parts


def _is_removed(style: dict[str, str]) -> bool:
    def is_(pattern: re.Pattern[str], *names: str) -> bool:
        return any(pattern.fullmatch(style.get(name, "")) for name in names)

    return (
        style.get("display") == "none"
        or is_(_ZERO, "opacity")
        or is_(_FAR_OFF, "text-indent")
        or (style.get("position") in ("absolute", "fixed") and is_(_FAR_OFF, "left", "top"))
        or (style.get("overflow") == "hidden" and is_(_ZERO, "height", "max-height"))
    )


def _is_invisible(style: dict[str, str]) -> bool:
    return (
        style.get("visibility") in ("hidden", "collapse")
        or style.get("color") == "transparent"
        or bool(_ZERO.fullmatch(style.get("font-size", "")))
    )
