"""A Chatwork message without its tags."""

import re
from collections import Counter

from engine.sources.files.talk.speakers import is_name, is_person

QUOTATIONS = "quotations of other messages"
NOTICES = "notices, such as who joined"
_ADDRESS = r"\[(?:To:\d+|(?:rp|返信) aid=\d+[^\[\]\n]*)\]"
# A log has [info] too, so it takes a closing tag or one with an id to tell Chatwork's text.
_SURE = re.compile(
    rf"{_ADDRESS}|\[(?:/(?:qt|引用|info|title|code|download|task)|hr|toall|deleted|dtext:\w+|p(?:icon|name|iconname):\d+)\]"
)
_CODE = re.compile(r"\[code\]((?:(?!\[/?code\]).)*+)\[/code\]", re.DOTALL)
_QUOTATION = re.compile(r"(\[(?:qt|引用 aid=[^\[\]\n]*)\]|\[/(?:qt|引用)\])")
_NOTICE = re.compile(r"\[dtext:(?:chatroom_|live_|task_(?!added))|\A\s*\[deleted\]\s*\Z")
_BOX = re.compile(r"\[info\](?:(?!\[/?info\]).)*+\[/info\]", re.DOTALL)
_ADDRESSEE = re.compile(rf"{_ADDRESS}(?:\s?\[pname:\d+\])?[ \u3000]*(?P<line>[^\[\n]*)(?=(?P<ends>\n|\[To:)?)")
_HONOURED = re.compile(r"(?P<name>[^。！？!?]{0,60}?)(?P<title>さん|様)(?P<rest>.*)")
_SIZE = re.compile(r"\(\d[\d.,]* ?[KMG]?B\)(?=\[/download\])")
_BLOCK = re.compile(r"\[(?:/?(?:info|title|task|download)|hr|download:\d+|task aid=[^\[\]\n]*)\]")
_INLINE = re.compile(
    r"\[(?:toall|/rp|dtext:\w+|preview id=[^\[\]\n]*|qtmeta [^\[\]\n]*)\]|\[p(?:icon|name|iconname):\d+\](?:さん$)?",
    re.MULTILINE,
)


def has_tags(text: str) -> bool:
    return "[" in text and bool(_SURE.search(text))


def without_tags(text: str, skipped: Counter[str], *, is_log: bool = False) -> str:
    """A quotation is left out, since it is not its poster's claim. Text with no tags comes back as it was.

    One message may be a notice as a whole. A text that `is_log` holds many, so it loses only each notice's box.

    >>> without_tags("[To:1]青木 一郎さん\\n[qt][qtmeta aid=1]面倒です[/qt]そうでしょうか", Counter())
    'そうでしょうか'
    """
    if not has_tags(text.replace("[hr]", "") if is_log else text):  # any memo may have a [hr]
        return text
    if is_log:
        text = _BOX.sub(lambda box: without_tags(box[0], skipped) if _NOTICE.search(box[0]) else box[0], text)
    parts = _CODE.split(text)  # every second part is code, in which a tag is only text
    own = _without_quotations(parts, skipped)
    if not is_log and any(_NOTICE.search(part) for part, is_code in own if not is_code):
        skipped[NOTICES] += 1
        return ""
    plain = "\n".join(part if is_code else _plain(part) for part, is_code in own)
    return "\n".join(line for raw in plain.split("\n") if (line := raw.strip()))


def _without_quotations(parts: list[str], skipped: Counter[str]) -> list[tuple[str, bool]]:
    """Each piece, and whether it is code. Quotations nest, and one that is never closed hides nothing."""
    kept: list[tuple[str, bool]] = []
    opened: list[int] = []
    for at, part in enumerate(parts):
        for place, piece in enumerate([part] if at % 2 else _QUOTATION.split(part)):
            if not place % 2:
                kept.append((piece, bool(at % 2)))
            elif not piece.startswith("[/"):
                opened.append(len(kept))
            elif opened:
                del kept[opened.pop() :]
                skipped[QUOTATIONS] += not opened
    return kept


def _plain(text: str) -> str:
    return _BLOCK.sub("\n", _INLINE.sub("", _SIZE.sub("", _ADDRESSEE.sub(_after_the_name, text))))


def _after_the_name(address: re.Match[str]) -> str:
    """Chatwork writes the addressee's name after the tag, but the writer may delete it or go on in the same line."""
    line = address["line"].rstrip()
    if honoured := _HONOURED.fullmatch(line):
        name, rest = re.sub(r"[(（【].*", "", honoured["name"]).strip(), honoured["rest"]
        is_plain = not re.search("[^ぁ-ん ][はがをのに]|^[おご][一-龠]|^(?:みな|皆)$", name) and (
            not rest or not name or is_name(name)
        )
        if is_plain and (honoured["title"] == "さん" or is_person(name)):  # 様 also ends お疲れ様 and 仕様
            # In 青木さんの案, the name is a part of the sentence.
            return line if re.match("[がのをにはともへ]", rest) else rest.lstrip("、, \u3000")
    return "" if address["ends"] and is_name(line) and is_person(line) else line
