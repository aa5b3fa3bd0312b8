"""A digest in Slack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bot.requests.types import DigestCommand, WhyCommand
from bot.views.formatting import Formatter
from bot.views.slack.blocks import ASK_ACTION, Block, Picture, Reply, buttons, channel, line, note, rich, text
from bot.views.slack.flow import alt_text
from bot.views.slack.quotes import outcome_lead, quote_block
from engine.charts.graph import Graph
from engine.digest.candidates import PAGE
from engine.digest.digest import Digest
from engine.digest.stories import Story
from engine.search.question import Question
from engine.text.clipping import clip
from engine.text.conversation import Said

_MOST_CHANNELS = 5  # in the heading
_MOST_CARRIED = 20  # channels in a button, beyond which the silent ones are left out
_ROOM_FOR_THE_REST = 1200  # characters, for the buttons and notes that are added later
_SETTLED_WIDTH = 200  # characters; Japanese says last what was decided, so a cut would lose it
_JUDGED = {
    "used": "このワークスペースで設定された LLM を使って選びました。",
    "failed": "LLM から使える応答がなかったため、LLM なしでまとめました。",
}


def counts(story: Story) -> str:
    tally = f"{len(story.messages)}件・{story.people}人"
    if story.movement == "fading":
        return f"直前は{tally}"
    if story.growth:
        return f"{tally}・増えた話題（ふだんの{'10倍以上' if story.growth >= 10 else f'{story.growth:.0f}倍ほど'}）"
    return tally + ("" if not story.is_marked else "・新しい話題" if story.movement == "new" else "・続いている話題")


def as_shown(digest: Digest, command: DigestCommand, formatter: Formatter) -> Digest:
    """With the stories that fit in one message, in the order that it shows them. The rest wait for the next page.

    So that more fit, those after the fifth show their outcome only if it has a status.
    """
    brief = (replace(story, has_outcome=bool(story.outcome.status)) for story in digest.stories[PAGE:])
    if sum(story.movement != "fading" for story in digest.stories) > PAGE:
        digest = replace(digest, stories=[*digest.stories[:PAGE], *brief])
    while True:
        shown = digest if command.decisions else _by_channel(digest)
        trial = digest_reply(shown, (), command, replace(formatter)).followed_by(note(" " * _ROOM_FOR_THE_REST))
        if len(digest.stories) <= 1 or trial.fitted_blocks() == trial.blocks:
            return shown
        *kept, dropped = digest.stories
        digest = replace(digest, stories=kept, has_more=digest.has_more or dropped.movement != "fading")


def _by_channel(digest: Digest) -> Digest:
    order = list(dict.fromkeys(map(_channel_of, digest.stories)))
    stories = sorted(digest.stories, key=lambda story: (story.movement == "fading", order.index(_channel_of(story))))
    return replace(digest, stories=stories)


def _channel_of(story: Story) -> str:
    return story.beginning.utterance.origin.channel


def digest_reply(digest: Digest, questions: Sequence[Question], command: DigestCommand, formatter: Formatter) -> Reply:
    """The button for the next page comes first, which is where 他には? looks for it."""
    title = formatter.digest_title(digest.period)
    telling = {message.origin.channel for story in digest.stories for message in story.messages}
    blocks = [_heading(title + "の続き" * bool(command.told), sorted(command.channels, key=lambda c: c not in telling))]
    if command.decisions:
        none = [] if any(story.is_decided for story in digest.stories) else [_no_decision(command)]
        blocks += [*none, *_stories(digest, command, formatter), *_news(digest, formatter)]
    else:
        blocks += [*_news(digest, formatter), *_stories(digest, command, formatter)]
    choices = [
        (f"{clip(x, 14)}はなぜ「{clip(y, 12)}」?", ASK_ACTION, WhyCommand(object=x, impression=y)) for x, y in questions
    ]
    more = [("ほかの話題を見る", ASK_ACTION, _next_page(digest, command))] if digest.has_more else []
    named = [story.title for story in digest.stories] or [
        clip(formatter.text(said.text, said.utterance), 60) for said in digest.news[:1]
    ]
    return _with_judge(Reply(f"{title}: {'、'.join(named)}", blocks + buttons(*more, *choices)), digest)


def with_chart(reply: Reply, graph: Graph, png: bytes | None) -> Reply:
    return replace(reply, picture=Picture(png, "naze-digest.png", graph.title, alt_text(graph))) if png else reply


def _with_judge(reply: Reply, digest: Digest) -> Reply:
    return replace(reply, judge=digest.judge).followed_by(note(_JUDGED[digest.judge])) if digest.judge else reply


def _next_page(digest: Digest, command: DigestCommand) -> DigestCommand:
    marks = (mark for story in digest.stories if story.movement != "fading" for mark in story.marks)
    active = {message.origin.channel for message in digest.messages}
    channels = tuple(one for one in command.channels if one in active or len(command.channels) <= _MOST_CARRIED)
    told = (*command.told, *marks)
    return DigestCommand(channels=channels, period=digest.period, decisions=command.decisions, told=told)


def _heading(title: str, channels: Sequence[str]) -> Block:
    places = [part for channel_id in channels[:_MOST_CHANNELS] for part in (" ", channel(channel_id))]
    places += [f" ほか{len(channels) - _MOST_CHANNELS}チャンネル"] if len(channels) > _MOST_CHANNELS else []
    return rich(line(text(title, "bold"), *places))


def _no_decision(command: DigestCommand) -> Block:
    return rich(line(f"{'ほかに、' * bool(command.told)}決定とはっきり読み取れる発言は見つかりませんでした。"))


def _news(digest: Digest, formatter: Formatter) -> list[Block]:
    """Without a message that a story quotes, and with at most one from any story."""
    quoted = [story.beginning for story in digest.stories] + [s.outcome.said for s in digest.stories if s.has_outcome]
    holders = {id(message): id(story) for story in digest.stories for message in story.messages}
    news: dict[int, Said] = {}
    for said in digest.news:
        if all(said.utterance is not other.utterance for other in quoted):
            news.setdefault(holders.get(id(said.utterance), id(said)), said)
    quotes = (quote_block(formatter, said, width=120) for said in news.values())
    return [rich(line(text("お知らせ", "bold")), *quotes)] if news else []


def _overlap(one: Said, other: Said) -> bool:
    return one.utterance is other.utterance and (one.text in other.text or other.text in one.text)


def _stories(digest: Digest, command: DigestCommand, formatter: Formatter) -> Iterator[Block]:
    is_grouped = len({_channel_of(story) for story in digest.stories if story.movement != "fading"}) > 1

    def section(story: Story) -> Block | None:
        if story.movement == "fading":
            return note("落ち着いた話題")
        if command.decisions:
            return note("決まったこと" if story.is_decided else "そのほかの話題")
        return rich(line(channel(_channel_of(story)))) if is_grouped else None

    width = 100 if len(digest.stories) <= PAGE else 70
    for heading, own in groupby(enumerate(digest.stories), lambda numbered: section(numbered[1])):
        yield from filter(None, [heading])
        yield from (_story(chr(ord("①") + at), story, width, formatter) for at, story in own)


def _story(numeral: str, story: Story, width: int, formatter: Formatter) -> Block:
    said, status, context = story.outcome
    room = _SETTLED_WIDTH if status else width + 20
    if story.has_outcome and _overlap(said, story.beginning):
        quotes = [quote_block(formatter, said, story.parent, width=room, lead=outcome_lead(status, ""))]
    else:
        lead = "続き" if story.parent else "発端" if len(story.messages) > 1 else ""
        quotes = [quote_block(formatter, story.beginning, story.parent, width=width, lead=lead)]
        if story.has_outcome:
            context = None if context and context.utterance is story.beginning.utterance else context
            quotes.append(quote_block(formatter, said, context, width=room, lead=outcome_lead(status, "その後")))
    return rich(line(text(f"{numeral} {story.title}", "bold"), "　", counts(story)), *quotes)


def nothing_discussed(digest: Digest, command: DigestCommand, formatter: Formatter) -> Reply:
    if command.told:
        what = "ほかにまとまった話はありませんでした"
    elif digest.messages:
        what = "あいさつや短い連絡だけで、まとまった話はありませんでした"
    else:
        what = "まとめられる発言がありません"
    said = f"この期間（{formatter.period(digest.period)}）は、{what}。"
    heading = _heading(formatter.digest_title(digest.period), command.channels)
    return _with_judge(Reply(said, [heading, rich(line(said))]), digest)


def lost_channels(count: int, names: Sequence[str]) -> Block:
    """`names` are of those that the readers may see."""
    others = [f"{'ほか' * bool(names)}{count - len(names)}チャンネル"] if count > len(names) else []
    which = "、".join([*(f"#{name}" for name in names), *others])
    return note(f"対象のうち {which} は、いまは読み取れないため含めていません。")
