"""What the bot posted, as a reader would meet it."""

import re
from dataclasses import dataclass, field

ENTITY = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
PING = re.compile(r"<(?:@([UW][A-Z0-9]+)|!(channel|here|everyone)|!subteam\^([A-Z0-9]+))(?:\|[^<>]*)?>")
BARE_PING = re.compile(r"(?<![A-Za-z0-9])@(channel|here|everyone)(?![A-Za-z0-9])")
BARE_URL = re.compile(r"https?://[^\s<>]+")
SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
PING_FIELD = {"user": "user_id", "broadcast": "range", "usergroup": "usergroup_id"}
INLINE_PARENTS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")


@dataclass
class Post:
    channel: str
    thread_ts: str | None = None
    ts: str | None = None
    text: str = ""
    blocks: list = field(default_factory=list)
    metadata: dict | None = None
    visible_to: str | None = None
    file: bytes | None = field(default=None, repr=False)
    filename: str | None = None
    alt_text: str | None = None
    unfurls: bool = False
    hidden: bool = False  # an ephemeral in a thread with no replies: accepted, but never displayed
    replaces: "Post | None" = field(default=None, repr=False)  # overwritten through a response_url
    link_names: bool = False

    @property
    def shown(self):
        return flatten(self.blocks) if self.blocks else render(self.text)

    @property
    def links(self):
        return block_links(self.blocks) if self.blocks else text_links(self.text)

    @property
    def buttons(self):
        return [node for node in walk(self.blocks) if node.get("type") == "button"]

    @property
    def pings(self):
        """User ids, user group ids, and "channel", "here" or "everyone"."""
        found = text_pings(self.text, bare=self.link_names)
        for node in walk(self.blocks):
            kind = node.get("type")
            if kind in ("mrkdwn", "markdown"):
                found += text_pings(node["text"], bare=not node.get("verbatim"))
            elif kind in PING_FIELD:
                found.append(node[PING_FIELD[kind]])
        return list(dict.fromkeys(found))


def walk(node):
    """Every dict in a block tree, in reading order."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


def unescape(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def render(text):
    """Links show their label. Mentions keep their markup, so that tests can look for an id."""
    return unescape(ENTITY.sub(lambda m: (m[2] or m[1]) if SCHEME.match(m[1]) else m[0], text))


def flatten(node):
    if isinstance(node, list):
        return "\n".join(filter(None, map(flatten, node)))
    if not isinstance(node, dict):
        return ""
    match node.get("type"):
        case "mrkdwn":
            return render(node["text"])
        case "plain_text" | "text" | "markdown":
            return node["text"]
        case "link":
            return node.get("text") or node["url"]
        case "user":
            return f"<@{node['user_id']}>"
        case "channel":
            return f"<#{node['channel_id']}>"
        case "usergroup":
            return f"<!subteam^{node['usergroup_id']}>"
        case "broadcast":
            return f"<!{node['range']}>"
        case "emoji":
            return f":{node['name']}:"
        case "date":
            return node.get("fallback") or node["format"]
        case kind if kind in INLINE_PARENTS:
            return "".join(map(flatten, node["elements"]))
    return flatten([node.get(key) for key in ("title", "text", "fields", "elements", "accessory")])


def text_pings(text, *, bare):
    found = ["".join(groups) for groups in PING.findall(text)]
    return found + (BARE_PING.findall(ENTITY.sub(" ", text)) if bare else [])


def text_links(text, *, bare=True):
    found = [target for target, _ in ENTITY.findall(text) if SCHEME.match(target)]
    if bare:
        found += BARE_URL.findall(ENTITY.sub(" ", text))
    return [unescape(url) for url in found]


def block_links(blocks):
    found = []
    for node in walk(blocks):
        if node.get("type") in ("mrkdwn", "markdown"):
            found += text_links(node["text"], bare=not node.get("verbatim"))
        elif node.get("type") in ("link", "button") and node.get("url"):
            found.append(node["url"])
    return found
