"""A Slack message record, from an event, history or an export, as naze stores it."""

import re
import unicodedata
from collections.abc import Iterator

from engine.sources.decoding import storable
from engine.sources.slack.markup import (
    Linked,
    Node,
    attachment_of,
    body_of,
    joined,
    node_in,
    nodes_in,
    plain_text,
    string_in,
    unescaped,
)
from engine.store.channels.messages import Message
from engine.text.conversation import Forward
from engine.text.links import Link

TS = re.compile(r"[0-9]{1,11}(?:\.[0-9]{1,6})?")
_SPOKEN_SUBTYPES = (None, "file_share", "file_comment", "thread_broadcast", "me_message", "bot_message")
_PREVIEW_KEYS = ("from_url", "original_url", "app_unfurl_url", "is_app_unfurl", "is_msg_unfurl", "is_share")
_FORM_FIELD = re.compile(r"^\*[^*\n]+\*:? *\n\S", re.MULTILINE)  # a question in bold, then its answer
_LONGEST_TITLE = 200  # characters
_MADE_UP_TITLE = re.compile(  # by a camera, a clipboard or Slack, so it says nothing
    r"(?:image|img|photo|video|audio|screen|shot|dsc|pxl|untitled|pasted|clean|recording|clip|from|ios|android|at|[ap]m"
    r"|スクリーンショット|画像|写真|無題|画面収録|名称未設定|から|を|の|アップロード(?:された)?|[-\d\s_.:()])*+"
    r"(?:(?<=\.)\w{2,4})?|[-0-9a-f]{32,}\.\w+",
    re.IGNORECASE,
)
_MEMBER = "([UW][0-9A-Z]+)"
_LABELLED_MENTION = re.compile(rf"<@{_MEMBER}\|@?([^<>|]+)>")
_PROFILE_LINK = re.compile(f"/team/{_MEMBER}$")
_SUBMITTER_FIELD = re.compile(
    rf"^\W*(?:(?:提出|送信|投稿|回答|申請|報告|記入|依頼)者|(?i:submitted by|from))\W{{0,4}}@{_MEMBER} ?(?:さん)? *$",
    re.MULTILINE,
)
_SUBMITTER_IN_OPENING = re.compile(
    rf"(?i:submitted by|from)\W{{0,4}}@{_MEMBER}|@{_MEMBER} ?(?:さん)?(?:から|より|が(?:提出|送信|投稿|回答))"
)


def read_message(record: Node, naze: str) -> Message | None:
    """None for what is never evidence: notices, empty posts, and talk to or by the user `naze`."""
    if record.get("subtype") not in _SPOKEN_SUBTYPES or not _is_ts(ts := record.get("ts")):
        return None
    comment = node_in(record, "comment")
    user = comment.get("user") or record.get("user")
    is_bot = bool(record.get("bot_id")) or record.get("subtype") == "bot_message" or user == "USLACKBOT"
    own = body_of({"text": comment.get("comment")}) if comment else _own_text(record)
    poster = storable(str(user or record.get("bot_id") or record.get("username") or ""))
    if not poster or _involves(naze, user, own.text):
        return None
    submitter = _submitter(record, own.text)
    app_name = string_in(record, "username") or string_in(node_in(record, "bot_profile"), "name")
    whole, forwards, names = own, [], _names_in(record, poster)
    for author, name, said in _forwarded(record):
        if said.text and not _involves(naze, author, said.text):
            whole = joined((whole, said))
            forwards.append(Forward(len(whole.text) - len(said.text), len(whole.text), author))
            names[author] = name
    titles = joined(map(_title_of, nodes_in(record, "files")))
    text, links = joined((whole, titles))
    if not text:
        return None
    thread, edited = record.get("thread_ts"), node_in(record, "edited").get("ts")
    return Message(
        ts=str(ts),
        text=text,
        speaker=submitter or poster,
        thread=str(thread) if _is_ts(thread) and thread != ts else "",
        is_bot=is_bot and submitter is None,  # a person filled a form in, whoever posts it
        edited=str(edited) if _is_ts(edited) else "",
        reactions=tuple(_reactions(record)),
        forwards=tuple(forwards),
        names=tuple((person, storable(name)) for person, name in names.items() if name not in ("", person)),
        posted_by=poster,
        app_name="" if user or submitter else storable(app_name),
        links=links,
        attached=len(titles.text),
    )


def why_unread(record: Node) -> str:
    """Of a record that `read_message` has no message for."""
    if record.get("subtype") not in _SPOKEN_SUBTYPES:
        return "notices, such as who joined"
    if read_message(record, naze=""):
        return "questions to naze, and its answers"
    if read_message({**record, "user": "-", "ts": "0"}, naze=""):
        return "posts without an author or a time"
    return "posts without text, such as a picture alone"


def authors_in(event: Node) -> set[str]:
    """Everyone whose words a message event holds."""
    message = read_message(node_in(event, "message") or event, naze="")
    return {message.speaker, *(forward.author for forward in message.forwards)} if message else set()


def display_name(user: Node) -> str:
    profile = node_in(user, "profile")
    return storable(str(profile.get("display_name") or profile.get("real_name") or user.get("name") or user["id"]))


def _names_in(record: Node, poster: str) -> dict[str, str]:
    """No member list has Slack Connect's outsiders, but a message has its poster's profile, and may label a mention."""
    names = {person: unescaped(name) for person, name in _LABELLED_MENTION.findall(string_in(record, "text"))}
    if (profile := node_in(record, "user_profile")) and record.get("user") == poster:
        names[poster] = display_name({"id": poster, "name": profile.get("name"), "profile": profile})
    return names | ({poster: "Slackbot"} if poster == "USLACKBOT" else {})


def _involves(naze: str, author: object, text: str) -> bool:
    return bool(naze and (author == naze or re.search(rf"@{re.escape(naze)}(?![0-9A-Z])", text)))


def _own_text(record: Node) -> Linked:
    """A link's preview is nobody's words here. A message that it shows is quoted from its own channel, if at all."""
    attached = (
        attachment_of(attachment)
        for attachment in nodes_in(record, "attachments")
        if not any(attachment.get(key) for key in _PREVIEW_KEYS)
    )
    return joined((body_of(record), *attached))


def _title_of(file: Node) -> Linked:
    """Or an e-mail's subject. Only the permalink leads to it, since an export's other addresses carry a token."""
    named = next(filter(None, (string_in(file, name) for name in ("subject", "title", "name"))), "")
    # A Mac writes a file's name with the voicing marks apart from their kana.
    title = " ".join(unicodedata.normalize("NFC", storable(unescaped(named))).split())[:_LONGEST_TITLE].rstrip()
    if file.get("mode") in ("tombstone", "hidden_by_limit") or _MADE_UP_TITLE.fullmatch(title):
        return Linked("")
    url = storable(string_in(file, "permalink"))
    return Linked(title, (Link(0, len(title), url),) if url else ())


def _is_forward(attachment: Node) -> bool:
    """With a prompt, Slack is still asking the poster whether to show a private channel's message here."""
    return bool(attachment.get("is_share") and not attachment.get("private_channel_prompt"))


def _forwarded(record: Node) -> Iterator[tuple[str, str, Linked]]:
    """Each forwarded message's author, their name, and the text."""
    for attachment in filter(_is_forward, nodes_in(record, "attachments")):
        originals = [node_in(shared, "message") for shared in nodes_in(attachment, "message_blocks")]
        said = body_of({**attachment, **originals[0]} if originals else attachment)
        name = string_in(attachment, "author_name") or string_in(attachment, "author_subname")
        profile = _PROFILE_LINK.search(string_in(attachment, "author_link"))
        if author := string_in(attachment, "author_id") or (profile[1] if profile else name):
            yield storable(author), name, said


def _submitter(record: Node, text: str) -> str | None:
    """Who filled in a workflow's form: empty if it is anonymous, and None if this is no form."""
    if not (record.get("workflow_id") or node_in(record, "bot_profile").get("is_workflow_bot")):
        return None
    if named := _SUBMITTER_FIELD.search(text):
        return named[1]
    opening, *answers = _FORM_FIELD.split(string_in(record, "text"), maxsplit=1)
    if not answers:
        return None
    named = _SUBMITTER_IN_OPENING.search(plain_text(opening))  # the answers mention other people
    return (named[1] or named[2]) if named else ""


def _reactions(record: Node) -> Iterator[tuple[str, str]]:
    for reaction in nodes_in(record, "reactions"):
        if isinstance(people := reaction.get("users"), list):
            yield from ((storable(str(person)), storable(str(reaction.get("name")))) for person in people)


def _is_ts(value: object) -> bool:
    return isinstance(value, str) and TS.fullmatch(value) is not None
