"""The one text model: a thread, a timeline, a transcript and an article are all utterances in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from engine.errors import NazeError
from engine.text.analysis import Sentence, analyse, analyse_each
from engine.text.asides import analyse_message, aside_flags, with_addresses_merged
from engine.text.links import Link
from engine.text.secrets import MASK, masked_at, secrets_in
from engine.text.sentences import Span


class Origin(NamedTuple):
    """The document or channel that an utterance belongs to."""

    name: str = ""  # the document's id, or the channel's name
    channel: str = ""  # the channel's id
    title: str = ""
    url: str = ""  # the document's address, or the workspace's
    is_row: bool = False  # of a table


NOWHERE = Origin()


class Forward(NamedTuple):
    """A part of a message that someone else wrote."""

    start: int
    end: int
    author: str


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    sentences: tuple[Sentence, ...]
    speaker: str = ""
    time: float | None = None
    origin: Origin = NOWHERE
    ts: str = ""  # a Slack message's id within its channel
    thread: str = ""  # a reply's parent
    is_bot: bool = False
    reactions: int = 0
    forwards: tuple[Forward, ...] = ()
    app_name: str = ""  # shown in place of the speaker's name
    links: tuple[Link, ...] = ()  # as they were posted; `links_in` gives those that may be shown
    attached: int = 0  # characters at the end of the text, which are the titles of its files

    @property
    def document(self) -> str:
        return f"{self.origin.name}/{self.ts}" if self.origin.channel else self.origin.name

    @property
    def url(self) -> str:
        if not self.origin.channel:
            return self.origin.url
        link = f"{self.origin.url}archives/{self.origin.channel}/p{self.ts.replace('.', '')}"
        return f"{link}?thread_ts={self.thread}&cid={self.origin.channel}" if self.thread else link

    @property
    def is_spoken(self) -> bool:
        """Its voice is a person's, and not a document's."""
        return bool(self.ts or self.speaker)

    @property
    def voice(self) -> str:
        """Who is counted when naze counts people. A document is one, and so is each anonymous answer to a workflow."""
        is_anonymous = self.speaker.startswith("B") and bool(self.ts) and not self.is_bot
        return self.document if is_anonymous or not self.speaker else self.speaker

    def credited(self, sentence: Sentence) -> "Utterance":
        """The same, but spoken by whoever wrote that sentence."""
        for start, end, author in self.forwards:
            if start <= sentence.start < end:
                return replace(self, speaker=author, is_bot=False, app_name="")
        return self

    def without_secrets(self) -> "Utterance":
        """Whatever reads text into utterances ends with this, or with `lines_without_secrets`."""
        return self.masked_at(secrets_in(self.text))

    def masked_at(self, spans: Sequence[Span]) -> "Utterance":
        if not spans:
            return self

        def moved(at: int) -> int:
            return at - sum(min(end, at) - start - len(MASK) for start, end in spans if start < at)

        forwards = tuple(Forward(moved(start), moved(end), author) for start, end, author in self.forwards)
        # Slack makes a link of a password that looks like an address, so a masked label takes its link with it.
        clear = (link for link in self.links if not any(a < link.end and link.start < b for a, b in spans))
        links = tuple(link.moved(moved(link.start) - link.start) for link in clear)
        text = masked_at(self.text, spans)
        attached = len(text) - moved(len(self.text) - self.attached)
        sentences = analyse_message(text, attached, links) if self.ts else analyse(text)
        return replace(self, text=text, sentences=sentences, forwards=forwards, links=links, attached=attached)

    @property
    def asides(self) -> list[bool]:
        """By sentence: it is in a message's code block, or is a file's title or a long address."""
        return aside_flags(self.text if self.ts else "", self.attached, self.links, self.sentences)

    def with_asides(self) -> "Utterance":
        return replace(self, sentences=with_addresses_merged(self.sentences))

    def without_asides(self) -> "Utterance":
        if not any(asides := self.asides):
            return self
        return replace(self, sentences=tuple(s for s, aside in zip(self.sentences, asides, strict=True) if not aside))

    def in_own_words(self) -> "Utterance":
        """The same, without the sentences that it quotes or forwards."""
        if not self.forwards and ">" not in self.text and "＞" not in self.text:
            return self
        own = tuple(s for s in self.sentences if not self.is_quoting(s) and self.credited(s) is self)
        return self if len(own) == len(self.sentences) else replace(self, sentences=own)

    def is_quoting(self, sentence: Sentence) -> bool:
        """The sentence is on a `>` line of a message, so it is not the poster's own claim."""
        return bool(self.ts) and self.text.startswith((">", "＞"), self.text.rfind("\n", 0, sentence.start) + 1)


@dataclass(frozen=True, slots=True)
class Conversation:
    utterances: tuple[Utterance, ...]
    id: str = ""
    heading: Utterance | None = None  # a document's title, or a thread's first message


class Said(NamedTuple):
    utterance: Utterance
    text: str  # verbatim


class Quote(NamedTuple):
    said: Said
    context: Said | None = None


LINES_LOOKED_BACK = 30  # for the label of a secret, such as the heading of a table


def lines_without_secrets(lines: Sequence[Utterance], before: str) -> list[Utterance]:
    """For a run of a document's lines, after the text `before` them. A secret's label is often on an earlier line."""
    if not (spans := secrets_in(before + "".join(line.text for line in lines))):
        return list(lines)
    bounds = pairwise(accumulate((len(line.text) for line in lines), initial=len(before)))
    return [
        line.masked_at([(max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start])
        for line, (start, end) in zip(lines, bounds, strict=True)
    ]


Turn = tuple[str, str, float | None]  # speaker, text and time
MOST_UTTERANCES = 50_000


def conversation_of(turns: Sequence[Turn], name: str = "", title: str = "") -> Conversation:
    if len(turns) > MOST_UTTERANCES:
        raise NazeError(f"The conversation {name} has more than {MOST_UTTERANCES:,} utterances. Split it.")
    analysed = zip(turns, analyse_each([text for _, text, _ in turns]), strict=True)
    utterances = tuple(Utterance(text, own, speaker, time).without_secrets() for (speaker, text, time), own in analysed)
    return Conversation(utterances, name, Utterance(title, analyse(title)).without_secrets() if title else None)
