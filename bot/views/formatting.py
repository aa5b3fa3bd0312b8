"""How people, times and quotes are written, in Slack and at the terminal."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from engine.period import ALWAYS, DAY, Period, clock_of, day_of
from engine.sources.slack.markup import with_names
from engine.text.clipping import clip
from engine.text.conversation import Quote, Said, Utterance
from engine.text.links import Link, links_in, located
from engine.text.mrkdwn import without_backticks
from engine.text.secrets import masked

if TYPE_CHECKING:
    from engine.search.leads import Lead

LONGEST_QUOTE = 300


class Places(NamedTuple):
    """How to say where a lead was said."""

    thread_of: str
    talk_after: str
    same_thread: str
    same_talk: str
    reply: str
    parent: str
    parent_and_reply: str
    timeline: str


JAPANESE = Places(
    thread_of="「{}」のスレッド",
    talk_after="「{}」に続く会話",
    same_thread="同じスレッド",
    same_talk="同じ会話",
    reply="スレッドの返信",
    parent="スレッドの最初の投稿",
    parent_and_reply="スレッドの最初の投稿と、その返信",
    timeline="チャンネルでの発言",
)


@dataclass(frozen=True)
class Formatter:
    people: Mapping[str, str]
    zone: tzinfo
    now: float
    # Every message whose words the reply holds so far, for checking against Slack; and the quotes among them, in order.
    cited: list[Utterance] = field(default_factory=list, init=False, compare=False)
    shown: list[Quote] = field(default_factory=list, init=False, compare=False)

    def text(self, stored: str, utterance: Utterance | None = None) -> str:
        """Stored text as its readers saw it."""
        return stored if utterance and not utterance.ts else with_names(without_backticks(stored), self.people)

    def quote(self, stored: str, utterance: Utterance) -> str:
        self.cited.append(utterance)
        return self.text(stored, utterance)[:LONGEST_QUOTE]

    def links(self, said: Said) -> list[Link]:
        """Placed in what `quote` returns. One that the quote holds only a part of still has its whole address."""
        utterance, shown, found = said.utterance, self.text(said.text, said.utterance), list[Link]()
        if (first := _start_of(said)) is None:  # it runs over a document's lines
            return [link for link in links_in(shown) if link.start < LONGEST_QUOTE]
        for start, end, url in (link.moved(-first) for link in links_in(utterance.text, utterance.links)):
            before, part = said.text[: max(0, start)], said.text[max(0, start) : max(0, end)]
            label = self.text(part, utterance)
            at = located(label, shown, len(self.text(before, utterance))) if label else None
            if at is not None and (found[-1].end if found else 0) <= at < LONGEST_QUOTE:
                found.append(Link(at, at + len(label), url))
        return found

    def cite(self, phrases: Iterable[str], messages: Sequence[Utterance]) -> None:
        """A title is checked as a quote is, by a message that holds it; if possible, one that costs no further call."""
        texts = [(unicodedata.normalize("NFKC", message.text), message.thread) for message in messages]
        for phrase in phrases if messages else ():
            # By pairs of characters, since the phrase may be another form of the message's word.
            pairs = set(map("".join, pairwise(unicodedata.normalize("NFKC", phrase)))) or {phrase}
            free = {"", *(quoted.thread for quoted in self.cited)}
            merits = [(sum(pair in text for pair in pairs), thread in free) for text, thread in texts]
            self.cited.append(messages[merits.index(max(merits))])

    def speaker(self, utterance: Utterance) -> str:
        return utterance.app_name or self.people.get(utterance.speaker, utterance.speaker)

    def day(self, moment: float) -> str:
        day = day_of(moment, self.zone)
        return (
            f"{day.month}/{day.day}"
            if day.year == day_of(self.now, self.zone).year
            else f"{day.year}/{day.month}/{day.day}"
        )

    def moment(self, moment: float) -> str:
        when = datetime.fromtimestamp(moment, self.zone)
        return f"{self.day(moment)} {when.hour}:{when.minute:02d}"

    def period(self, period: Period) -> str:
        """By days if it is whole days."""
        bounds = [moment for moment in period if abs(moment) < ALWAYS.end]
        if any(datetime.fromtimestamp(moment, self.zone).strftime("%H%M%S") != "000000" for moment in bounds):
            first, last = self.moment(period.start), self.moment(period.end)
        else:
            first = self.day(period.start) if period.start > ALWAYS.start else ""
            last = self.day(period.end - DAY / 2) if period.end < ALWAYS.end else ""
        year = first[:5] if first.count("/") == 2 else "-"
        if year != "-" and last and last.count("/") == 1:  # 2025/4/25〜4/20 would read backwards
            last = f"{day_of(self.now, self.zone).year}/{last}"
        return first if first == last else f"{first}〜{last.removeprefix(year)}"

    def days_of(self, utterances: Sequence[Utterance]) -> str:
        first, last = (day_of(end(utterance.time or 0 for utterance in utterances), self.zone) for end in (min, max))
        return self.period(Period.of_days(first, last, self.zone))

    def digest_title(self, period: Period) -> str:
        return f"話題のダイジェスト（{self.period(period)}）"

    def discussions(self, leads: Sequence["Lead"], places: Places = JAPANESE) -> list[str]:
        """A line for each, without saying one thread's opening twice running."""
        lines = [self.discussion(lead, places) for lead in leads]
        return [
            (places.same_thread if lead.is_thread else places.same_talk) if lead.opening and line == before else line
            for lead, line, before in zip(leads, lines, ["", *lines], strict=False)
        ]

    def discussion(self, lead: "Lead", places: Places = JAPANESE) -> str:
        """A line on where a lead was said; nothing for a document, whose source says that."""
        if lead.opening:
            opening = clip(" ".join(self.quote(lead.opening.text, lead.opening.utterance).split()), 40)
            return (places.thread_of if lead.is_thread else places.talk_after).format(opening)
        if not (utterance := lead.as_said[0].said.utterance).ts:
            return ""
        parent = places.parent_and_reply if lead.also else places.parent
        return places.reply if utterance.thread else parent if lead.is_thread else places.timeline

    def source(self, utterance: Utterance) -> str:
        """Who said it, where and when. A name is plain text, so nobody is pinged."""
        origin = utterance.origin
        where, time = f"#{origin.name}" if origin.channel else _document(utterance), utterance.time
        when = "" if time is None else clock_of(time) if 0 <= time < DAY else self.day(time)
        return " · ".join(filter(None, (clip(self.speaker(utterance), 20), where, when)))


def apart_from_files(said: Said) -> tuple[str, list[str]]:
    """Its writer's words, and the titles of the files that it runs on into."""
    whole, first = said.utterance, _start_of(said)
    written = len(said.text) if first is None else max(0, len(whole.text) - whole.attached - first)
    if not whole.attached or written >= len(said.text):
        return said.text, []
    return said.text[:written].rstrip(), said.text[written:].split("\n")


def _start_of(said: Said) -> int | None:
    """In its utterance. The same words may also stand inside a longer sentence."""
    text = said.utterance.text
    starts = (sentence.start for sentence in said.utterance.sentences if text.startswith(said.text, sentence.start))
    return None if (start := next(starts, text.find(said.text))) < 0 else start


def _document(utterance: Utterance) -> str:
    origin = utterance.origin
    title = clip(" ".join(masked(origin.title).split()), 30)
    if title and origin.url:
        return f"{title}（{origin.url.split('/')[2].rpartition('@')[2]}）" if origin.url.count("/") >= 2 else title
    return f"{title}（{origin.name[-60:]}）" if title else origin.name[-80:]
