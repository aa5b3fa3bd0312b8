"""Block Kit validation. Slack refuses a whole message for one bad block."""

from .errors import Refusal
from .posts import INLINE_PARENTS, walk

MAX_TOTAL = 13_000  # undocumented; msg_blocks_too_long has been seen near this size
INLINE_FIELD = {
    "text": "text",
    "link": "url",
    "user": "user_id",
    "channel": "channel_id",
    "usergroup": "usergroup_id",
    "broadcast": "range",
    "emoji": "name",
    "date": "format",
}
MENUS = ("static_select", "multi_static_select", "overflow", "checkboxes", "radio_buttons")
PICKERS = ("users_select", "conversations_select", "channels_select", "datepicker", "timepicker")


def check_blocks(blocks, *, view=False):
    if not isinstance(blocks, list):
        raise Refusal("invalid_blocks_format")
    most = 100 if view else 50
    _need(len(blocks) <= most, f"more than {most} blocks", "/blocks")
    for i, block in enumerate(blocks):
        _block(block, f"/blocks/{i}")
    _unique([block.get("block_id") for block in blocks], "block_id", "/blocks")
    strings = (node.get(key) for node in walk(blocks) for key in ("text", "url", "value"))
    total = sum(len(s) for s in strings if isinstance(s, str))
    if total > MAX_TOTAL and not view:
        raise Refusal("msg_blocks_too_long", f"{total} characters")


def _need(condition, problem, path):
    if not condition:
        raise Refusal("invalid_blocks", f"{problem} at {path}")


def _kind(node, path, allowed):
    _need(isinstance(node, dict), "not an object", path)
    _need(node.get("type") in tuple(allowed), f"unsupported type {node.get('type')!r}", path)
    return node["type"]


def _unique(values, name, path):
    values = [value for value in values if value is not None]
    _need(len(values) == len(set(values)), f"duplicate {name}", path)


def _string(node, key, path, most=None, *, optional=False):
    if optional and key not in node:
        return
    value = node.get(key)
    _need(isinstance(value, str) and value, "missing or empty string", f"{path}/{key}")
    _need(most is None or len(value) <= most, f"more than {most} characters", f"{path}/{key}")


def _items(node, key, path, most=None):
    items, path = node.get(key), f"{path}/{key}"
    _need(isinstance(items, list) and items, "missing or empty list", path)
    _need(most is None or len(items) <= most, f"more than {most} items", path)
    return [(item, f"{path}/{i}") for i, item in enumerate(items)]


def _only(node, path, *keys):
    extra = set(node) - {"type", *keys}
    _need(not extra, f"unknown properties {sorted(extra)}", path)


def _text(node, path, most, *, plain=False):
    kind = _kind(node, path, ["plain_text"] if plain else ["plain_text", "mrkdwn"])
    _only(node, path, "text", "emoji" if kind == "plain_text" else "verbatim")
    _string(node, "text", path, most)


def _block(block, path):
    kinds = ("section", "header", "divider", "context", "actions", "image", "rich_text", "markdown")
    kind = _kind(block, path, kinds)
    _string(block, "block_id", path, 255, optional=True)
    if kind == "section":
        _section(block, path)
    elif kind == "header":
        _text(block.get("text"), f"{path}/text", 150, plain=True)
    elif kind == "markdown":
        _string(block, "text", path, 12_000)
    elif kind == "image":
        _image(block, path)
    elif kind == "context":
        for element, at in _items(block, "elements", path, 10):
            if _kind(element, at, ("image", "plain_text", "mrkdwn")) == "image":
                _image(element, at)
            else:
                _text(element, at, 3000)
    elif kind == "actions":
        for element, at in _items(block, "elements", path, 25):
            _control(element, at)
        _unique([element.get("action_id") for element in block["elements"]], "action_id", path)
    elif kind == "rich_text":
        for element, at in _items(block, "elements", path):
            _rich(element, at, (*INLINE_PARENTS, "rich_text_list"))


def _section(block, path):
    _only(block, path, "block_id", "text", "fields", "accessory", "expand")
    if "text" in block or "fields" not in block:
        _text(block.get("text"), f"{path}/text", 3000)
    if "fields" in block:
        for item, at in _items(block, "fields", path, 10):
            _text(item, at, 2000)
    if "accessory" in block:
        accessory = block["accessory"]
        is_image = isinstance(accessory, dict) and accessory.get("type") == "image"
        (_image if is_image else _control)(accessory, f"{path}/accessory")


def _image(node, path):
    _string(node, "alt_text", path, 2000)
    _string(node, "image_url", path, 3000, optional="slack_file" in node)


def _control(node, path):
    kind = _kind(node, path, ("button", *MENUS, *PICKERS))
    _string(node, "action_id", path, 255, optional=True)
    if kind == "button":
        _only(node, path, "text", "action_id", "url", "value", "style", "confirm", "accessibility_label")
        _text(node.get("text"), f"{path}/text", 75, plain=True)
        _string(node, "value", path, 2000, optional=True)
        _string(node, "url", path, 3000, optional=True)
        _need(node.get("style", "primary") in ("primary", "danger"), "unknown style", path)
    elif kind in MENUS and "option_groups" not in node:
        most = 100 if kind.endswith("select") else 5 if kind == "overflow" else 10
        for option, at in _items(node, "options", path, most):
            _need(isinstance(option, dict), "not an object", at)
            _text(option.get("text"), f"{at}/text", 75)
            _string(option, "value", at, 150)


def _rich(node, path, allowed):
    if _kind(node, path, allowed) == "rich_text_list":
        _need(node.get("style") in ("bullet", "ordered"), "unknown list style", path)
        for item, at in _items(node, "elements", path):
            _rich(item, at, ["rich_text_section"])
        return
    for element, at in _items(node, "elements", path):
        _string(element, INLINE_FIELD[_kind(element, at, INLINE_FIELD)], at)
        _string(element, "text", at, optional=True)
        style = element.get("style", {})
        is_flags = isinstance(style, dict) and all(isinstance(on, bool) for on in style.values())
        _need(is_flags, "style must map names to booleans", at)
        if element["type"] == "date":
            _need(isinstance(element.get("timestamp"), int), "timestamp must be an integer", at)
