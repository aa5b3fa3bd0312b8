"""A conversation's flow, and what is salient now, in Slack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bot.requests.types import FlowAroundCommand, FlowCommand, PlaceCommand, ZoomCommand
from bot.views.formatting import Formatter
from bot.views.slack.blocks import ASK_ACTION, Block, Picture, Reply, buttons, line, link, note, rich, text, text_reply
from bot.views.slack.quotes import outcome_lead, quote_block
from bot.views.slack.why import with_range
from engine.charts.graph import HEIGHT, NUMERALS, Graph, name_of
from engine.discussions.segmentation import place_of
from engine.flow.flow import FEWEST_UTTERANCES, Flow, Topic
from engine.flow.moments import Moment, Part, overlap
from engine.period import ALWAYS, Period
from engine.text.clipping import clip
from engine.text.conversation import MOST_UTTERANCES, Conversation

MOST_OTHERS = 8  # topics beyond the chart's
_HEADINGS = {Part.QUESTION: "発端", Part.PROPOSAL: "主な案", Part.CONCLUSION: "結論", Part.TODO: "TODOと担当"}
_LACKING = {
    Part.QUESTION: "発端にあたる発言",
    Part.PROPOSAL: "案を出している発言",
    Part.CONCLUSION: "結論を述べている発言",
    Part.TODO: "誰かが作業を引き受けた発言",
}
_MOST_RETURNS = 4
_MOST_SPANS = 12


def title_of(talk: Conversation, command: PlaceCommand, formatter: Formatter) -> str:
    when = formatter.days_of(talk.utterances)
    if isinstance(command, ZoomCommand):
        return f"「{command.topic}」の話の中身（{when}）"
    place = "スレッド" if _is_of_thread(command) else f"#{talk.utterances[0].origin.name} "
    if parts_asked(command) and command.period == ALWAYS and not command.thread:
        return f"{place}の直近の議論のまとめ（{when}）"
    return f"{place}の{'まとめ' if parts_asked(command) else '話題の流れ'}（{when}）"


def parts_asked(command: PlaceCommand) -> Sequence[Part]:
    return command.parts if isinstance(command, FlowCommand) else ()


def _is_of_thread(command: PlaceCommand) -> bool:
    return isinstance(command, FlowCommand) and bool(command.thread)


def alt_text(graph: Graph) -> str:
    peaks = "、".join(f"「{drawn.name}」は {graph.moment(int(drawn.curve.argmax()))}" for drawn in graph.lines)
    order = "、".join(dict.fromkeys(band.name for band in graph.bands))
    topics = f"話題は、現れた順に{order}です。" if order else ""
    marks = "、".join(f"{name_of(moment)}は {graph.moment(moment.at)}" for moment in graph.moments)
    axes = f"横軸は発言の順、縦軸は{HEIGHT}の折れ線グラフです。"
    return f"{graph.title}。{axes}線の山は、{peaks} ごろです。{topics}{marks and f'{marks} の発言です。'}"


def flow_reply(
    flow: Flow, graph: Graph, png: bytes, command: PlaceCommand, formatter: Formatter, missing: Sequence[str]
) -> Reply:
    """A summary leads with its moments, and lists the topics briefly. Otherwise the topics lead, each with a quote."""
    asked = parts_asked(command) if flow.moments or command.thread else ()
    topics = [_topic(NUMERALS[at], topic, flow, graph) for at, topic in enumerate(flow.topics)]
    if asked:
        body = [*_summary(flow, asked, formatter), *([rich(*topics)] if topics else [])]
    else:
        body = [*_outline(flow, topics, formatter)]
    zooms = [
        (f"{NUMERALS[at]} {clip(topic.title, 16)} を拡大", ASK_ACTION, _zoom(topic, flow, command))
        for at, topic in enumerate(flow.topics)
        if FEWEST_UTTERANCES <= topic.size < len(flow.conversation.utterances)
    ]
    notes = [note(f"「{'」「'.join(missing)}」はこの範囲に出てきませんでした。")] if missing else []
    return Reply(
        graph.title,
        [_heading(graph.title, flow, command), *body, *_coverage(flow), *buttons(*zooms), *notes],
        Picture(png, "naze-flow.png", graph.title, alt_text(graph)),
    )


def without_a_chart(flow: Flow, command: PlaceCommand, formatter: Formatter) -> Reply:
    if flow.moments and (asked := parts_asked(command)):
        title = title_of(flow.conversation, command, formatter)
        return Reply(title, [_heading(title, flow, command), *_summary(flow, asked, formatter)])
    count = len(flow.conversation.utterances)
    return with_range(too_little(count, command, [*_summary(flow, (), formatter)]), command, formatter)


def with_judge_noted(reply: Reply, flow: Flow) -> Reply:
    if flow.judge_fault:
        return replace(reply, judge="failed").followed_by(
            note("LLM から使える応答がなかったため、LLM なしでまとめました。")
        )
    if flow.is_judged:
        return replace(reply, judge="used").followed_by(
            note("このワークスペースで設定された LLM を使ってまとめました。")
        )
    return reply


def _heading(title: str, flow: Flow, command: PlaceCommand) -> Block:
    utterances = flow.conversation.utterances
    people = len({utterance.speaker for utterance in utterances if not utterance.is_bot})
    terms = command.terms if isinstance(command, FlowCommand | FlowAroundCommand) else ()
    asked = f"　注目した言葉: {clip('、'.join(terms), 60)}" if terms else ""
    return rich(line(text(title, "bold"), f"　{len(utterances):,}件・{people}人{asked}"))


def _outline(flow: Flow, headings: Sequence[Block], formatter: Formatter) -> Iterator[Block]:
    """Each topic with its moments, or else with the sentence that best shows it."""

    def quoted(moments: Sequence[Moment]) -> list[Block]:
        return [
            quote_block(formatter, one.said, one.context, width=90, lead=outcome_lead(one.status, name_of(one)))
            for one in _fresh(moments, [])
        ]

    for heading, topic in zip(headings, flow.topics, strict=True):
        own = quoted([moment for moment in flow.moments if topic.holds(moment.at)])
        yield rich(heading, *(own or [quote_block(formatter, topic.quote, width=90)]))
    if rest := quoted([moment for moment in flow.moments if not any(topic.holds(moment.at) for topic in flow.topics)]):
        yield rich(line(text("そのほか", "bold")), *rest)


def _summary(flow: Flow, asked: Sequence[Part], formatter: Formatter) -> Iterator[Block]:
    """A part that the talk lacks is left out, unless it was singled out."""
    singled_out = asked if len(asked) < len(Part) else ()
    shown: list[Moment] = []
    for part in dict.fromkeys([*singled_out, *Part]):
        own = [moment for moment in flow.moments if moment.part is part]
        own = [moment for moment in own if not moment.is_a_guess] or own  # under 結論, a guess would seem sure
        width = 200 if part in singled_out else 90 if singled_out else 140
        quotes = [
            quote_block(
                formatter, one.said, one.context, width=width, lead=about * (not at) + outcome_lead(one.status, "")
            )
            for about, run in groupby(_fresh(own, shown), lambda moment: _topic_named(moment, flow))
            for at, one in enumerate(run)
        ]
        if quotes:
            is_a_guess = all(moment.is_a_guess for moment in own)
            yield rich(line(text(name_of(own[0]) if is_a_guess else _HEADINGS[part], "bold")), *quotes)
        elif part in singled_out and not own:
            yield rich(line(f"{_LACKING[part]}は見つかりませんでした。"))


def _fresh(moments: Sequence[Moment], shown: list[Moment]) -> Iterator[Moment]:
    """Without words that were quoted already. It adds each to those `shown`."""
    for moment in moments:
        if not any(overlap(moment, other) or moment.said == other.context for other in shown):
            yield moment._replace(context=None) if any(moment.context == other.said for other in shown) else moment
            shown.append(moment)


def _topic_named(moment: Moment, flow: Flow) -> str:
    """Where there are several topics, a quote says which it is about."""
    topics = flow.topics if len(flow.topics) > 1 and moment.part is not Part.QUESTION else []
    return "".join(f"［{clip(topic.title, 12)}］" for topic in topics if topic.holds(moment.at))


def _coverage(flow: Flow) -> list[Block]:
    if not flow.topics:
        return []
    utterances, others = flow.conversation.utterances, flow.others[:MOST_OTHERS]
    numerals = NUMERALS[0] + f"〜{NUMERALS[len(flow.topics) - 1]}" * (len(flow.topics) > 1)
    share = f"全{len(utterances):,}件のうち{flow.covered:,}件（{100 * flow.covered // len(utterances)}%）"
    is_all = flow.covered == len(utterances)
    lines = [
        line(
            f"{flow.covered:,}件すべてが{numerals}の話題です。"
            if is_all
            else f"{numerals}の話題が、{share}を占めます。"
        )
    ]
    if others:
        named = [
            part
            for title, spans in others
            for part in ("、", link(title, utterances[spans[0][0]].url), f"（{sum(b - a for a, b in spans)}件）")
        ]
        lines.append(line("ほかの話題: ", *named[1:], " など" if len(flow.others) > len(others) else ""))
    return [rich(*lines)]


def _topic(numeral: str, topic: Topic, flow: Flow, graph: Graph) -> Block:
    utterances = flow.conversation.utterances
    starts = sorted((start for start, _ in topic.spans), key=lambda start: utterances[start].time or 0)
    first, *returns = (link(f"{when}〜", utterances[next(own)].url) for when, own in groupby(starts, graph.moment))
    again = [part for later in returns[:_MOST_RETURNS] for part in (" ", later)]
    beside = [name for name in topic.names if name not in topic.title]
    others = f"（{'・'.join(beside)}）" if beside else "　"
    return line(
        text(f"{numeral} {topic.title}", "bold"),
        others,
        first,
        f"　{topic.size}件",
        *(["　再び", *again] if again else []),
    )


def _zoom(topic: Topic, flow: Flow, command: PlaceCommand) -> ZoomCommand:
    utterances = flow.conversation.utterances
    longest = sorted(sorted(topic.spans, key=lambda span: span[0] - span[1])[:_MOST_SPANS])
    thread = "" if isinstance(command, FlowAroundCommand) else command.thread
    places = [utterance.ts if thread else place_of(utterance) for utterance in utterances]
    spans = tuple((places[start], places[end - 1]) for start, end in longest)
    times = [utterance.time or 0 for utterance in utterances]
    period = Period(min(times), max(times) + 1e-6)
    return ZoomCommand(topic=topic.title, spans=spans, channels=command.channels, thread=thread, period=period)


def too_little(count: int, command: PlaceCommand, summary: Sequence[Block] = ()) -> Reply:
    is_thread = _is_of_thread(command)
    place = "このスレッド" if is_thread else "この範囲"
    if count and parts_asked(command):
        reply = text_reply(f"{place}には、まとめられるほどのやりとりがありません（発言は{count}件です）。")
    elif count >= FEWEST_UTTERANCES:
        reply = text_reply(f"{place}には、流れを図にできるほどまとまった話題が見つかりませんでした。")
    elif count:
        reply = text_reply(
            f"{place}の発言は{count}件だけなので、流れを図にするには足りません（{FEWEST_UTTERANCES}件から描けます）。"
        )
    else:
        reply = text_reply(f"{place}には、読み込んだ発言がありません。話題の流れは描けませんでした。")
    if not is_thread:
        return reply.followed_by(*summary)
    terms = command.terms if isinstance(command, FlowCommand) else ()
    around = FlowAroundCommand(channels=command.channels, period=command.period, thread=command.thread, terms=terms)
    return reply.followed_by(*summary, *buttons(("前後のチャンネルの流れを見る", ASK_ACTION, around)))


def too_much() -> Reply:
    return text_reply(f"発言が{MOST_UTTERANCES:,}件を超えるため、流れを図にできません。期間を短くしてください。")


def now_reply(terms: Sequence[str], last_time: float | None, formatter: Formatter) -> Reply:
    if not terms or last_time is None:
        return text_reply("いま話題になっている言葉は、まだありません。")
    rest = f"続いて「{'」「'.join(terms[1:])}」です。" if terms[1:] else ""
    reply = text_reply(f"いま話題の中心は「{terms[0]}」です。{rest}")
    return reply.followed_by(note(f"{formatter.moment(last_time)} の発言までをもとにしています。"))
