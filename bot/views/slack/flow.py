"""A conversation's flow, and what is salient now, in Slack."""

from collections.abc import Sequence

from bot.requests.types import FlowAroundCommand, FlowCommand, PlaceCommand, ZoomCommand
from bot.views.formatting import Formatter
from bot.views.slack.blocks import ASK_ACTION, Block, Picture, Reply, buttons, line, link, note, rich, text, text_reply
from bot.views.slack.quotes import outcome_lead, quote_block
from engine.charts.graph import NUMERALS, Graph
from engine.discussions.segmentation import place_of
from engine.flow.flow import FEWEST_UTTERANCES, Flow, Topic
from engine.period import Period
from engine.text.clipping import clip
from engine.text.conversation import MOST_UTTERANCES, Conversation

_MOST_RETURNS = 4
_MOST_SPANS = 12


def title_of(talk: Conversation, command: PlaceCommand, formatter: Formatter) -> str:
    when = formatter.days_of(talk.utterances)
    if isinstance(command, ZoomCommand):
        return f"「{command.topic}」の話の中身（{when}）"
    place = "スレッド" if _is_of_thread(command) else f"#{talk.utterances[0].origin.name} "
    return f"{place}の話題の流れ（{when}）"


def _is_of_thread(command: PlaceCommand) -> bool:
    return isinstance(command, FlowCommand) and bool(command.thread)


def alt_text(graph: Graph) -> str:
    peaks = "、".join(f"「{drawn.name}」は {graph.moment(int(drawn.curve.argmax()))}" for drawn in graph.lines)
    order = "、".join(dict.fromkeys(band.name for band in graph.bands))
    topics = f"話題は、現れた順に{order}です。" if order else ""
    return f"{graph.title}。横軸は発言の順、縦軸は注目度の折れ線グラフです。注目度の山は、{peaks} ごろです。{topics}"


def flow_reply(
    flow: Flow, graph: Graph, png: bytes, command: PlaceCommand, formatter: Formatter, missing: Sequence[str]
) -> Reply:
    utterances = flow.conversation.utterances
    people = len({utterance.speaker for utterance in utterances})
    terms = command.terms if isinstance(command, FlowCommand | FlowAroundCommand) else ()
    asked = f"　注目した言葉: {clip('、'.join(terms), 60)}" if terms else ""
    blocks = [rich(line(text(graph.title, "bold"), f"　{len(utterances):,}件・{people}人{asked}"))]
    blocks += [_topic(NUMERALS[at], topic, flow, graph, formatter) for at, topic in enumerate(flow.topics)]
    if _is_of_thread(command) and flow.ending:
        blocks.append(
            rich(
                quote_block(
                    formatter,
                    flow.ending.said,
                    flow.ending.context,
                    width=140,
                    lead=outcome_lead(flow.ending.status, "最後は"),
                )
            )
        )
    zooms = [
        (f"{NUMERALS[at]} {clip(topic.title, 16)} を拡大", ASK_ACTION, _zoom(topic, flow, command))
        for at, topic in enumerate(flow.topics)
        if FEWEST_UTTERANCES <= topic.size < len(utterances)
    ]
    notes = [note(f"「{'」「'.join(missing)}」はこの範囲に出てきませんでした。")] if missing else []
    return Reply(
        graph.title,
        blocks + buttons(*zooms) + notes,
        Picture(png, "naze-flow.png", graph.title, alt_text(graph)),
    )


def _topic(numeral: str, topic: Topic, flow: Flow, graph: Graph, formatter: Formatter) -> Block:
    utterances = flow.conversation.utterances
    first, *returns = (link(f"{graph.moment(start)}〜", utterances[start].url) for start, _ in topic.spans)
    again = [part for later in returns[:_MOST_RETURNS] for part in (" ", later)]
    beside = [name for name in topic.names if name not in topic.title]
    others = f"（{'・'.join(beside)}）" if beside else "　"
    heading = line(
        text(f"{numeral} {topic.title}", "bold"),
        others,
        first,
        f"　{topic.size}件",
        *(["　再び", *again] if again else []),
    )
    return rich(heading, quote_block(formatter, topic.quote, width=90))


def _zoom(topic: Topic, flow: Flow, command: PlaceCommand) -> ZoomCommand:
    utterances = flow.conversation.utterances
    longest = sorted(sorted(topic.spans, key=lambda span: span[0] - span[1])[:_MOST_SPANS])
    thread = "" if isinstance(command, FlowAroundCommand) else command.thread
    places = [utterance.ts if thread else place_of(utterance) for utterance in utterances]
    spans = tuple((places[start], places[end - 1]) for start, end in longest)
    times = [utterance.time or 0 for utterance in utterances]
    period = Period(min(times), max(times) + 1e-6)
    return ZoomCommand(topic=topic.title, spans=spans, channels=command.channels, thread=thread, period=period)


def too_little(count: int, command: PlaceCommand) -> Reply:
    is_thread = _is_of_thread(command)
    place = "このスレッド" if is_thread else "この範囲"
    if count >= FEWEST_UTTERANCES:
        reply = text_reply(f"{place}には、流れを図にできるほどまとまった話題が見つかりませんでした。")
    elif count:
        reply = text_reply(
            f"{place}の発言は{count}件だけなので、流れを図にするには足りません（{FEWEST_UTTERANCES}件から描けます）。"
        )
    else:
        reply = text_reply(f"{place}には、読み込んだ発言がありません。話題の流れは描けませんでした。")
    if not is_thread:
        return reply
    return reply.followed_by(*buttons(("前後のチャンネルの流れを見る", ASK_ACTION, FlowAroundCommand(**vars(command)))))


def too_much() -> Reply:
    return text_reply(f"発言が{MOST_UTTERANCES:,}件を超えるため、流れを図にできません。期間を短くしてください。")


def now_reply(terms: Sequence[str], last_time: float | None, formatter: Formatter) -> Reply:
    if not terms or last_time is None:
        return text_reply("いま話題になっている言葉は、まだありません。")
    rest = f"続いて「{'」「'.join(terms[1:])}」です。" if terms[1:] else ""
    reply = text_reply(f"いま話題の中心は「{terms[0]}」です。{rest}")
    return reply.followed_by(note(f"{formatter.moment(last_time)} の発言までをもとにしています。"))
