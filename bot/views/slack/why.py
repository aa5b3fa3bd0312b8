"""Why-answers and impressions in Slack."""

from dataclasses import replace
from functools import partial

from bot.requests.types import (
    Command,
    ImpressionsCommand,
    MoreQuotesCommand,
    ReasonGraphCommand,
    ScopedCommand,
    WhyCommand,
    uses_web,
)
from bot.views.formatting import Formatter
from bot.views.slack.blocks import (
    ASK_ACTION,
    PRIVATE_ACTION,
    Block,
    Picture,
    Reply,
    buttons,
    channel,
    line,
    note,
    rich,
    text,
)
from bot.views.slack.quotes import lead_block, quote_block
from engine.impressions.opinions import Opinion
from engine.period import ALWAYS
from engine.search.question import Question
from engine.text.analysis import words_of
from engine.text.clipping import clip
from engine.text.words import VERBS, Pos
from engine.why.answer import Answer
from engine.why.claims import Reason

_QUOTES_ON_REQUEST = 4
_OFFERED = 5


def headline(answer: Answer) -> str:
    sought, count = _sought(answer.question), len(answer.reasons)
    if count:
        return f"{sought}が{count}つ見つかりました。"
    if answer.leads and answer.came_up:
        return f"{sought}は、はっきりとは分かりませんでした。手がかりになりそうな発言を挙げます。"
    if answer.leads:  # the talk may well be about it, in other words
        return f"「{answer.question.object}」という言い方では見つかりませんでした。近い話題の発言を挙げます。"
    if answer.came_up:
        unexplained = f"「{answer.question.object}」の話は出ていますが、理由までは語られていないようです。"
        return f"{sought}は見つかりませんでした。{unexplained}"
    return f"「{answer.question.object}」についての発言は見つかりませんでした。"


def _sought(question: Question) -> str:
    """A quality is what something とされる; what was done or happened is not."""
    x, y = question
    if not y:
        last = words_of(x)[-1]
        return f"「{x}」{'' if last.conjugation else 'な' if last.pos is Pos.NA_ADJECTIVE else 'の'}理由"
    words = words_of(y)
    head = next((word for word in reversed(words) if word.pos is not Pos.AUXILIARY), words[-1])
    is_deed = head.pos in VERBS or words[-1].conjugation == "助動詞-タ"
    return f"「{x}」について、「{y}」{'' if is_deed else 'とされる'}理由"


def voices(reason: Reason) -> str:
    units = {"人" if quote.said.utterance.is_spoken else "件の文書" for quote in reason.quotes}
    if all(quote.said.utterance.is_bot for quote in reason.quotes):
        return "（ボットの投稿）"
    unit = units.pop() if len(units) == 1 else "件"
    return f"（{reason.voices}{unit}）"


def answer_reply(answer: Answer, command: WhyCommand, formatter: Formatter, *, offers_web: bool) -> Reply:
    blocks = [opening_block(headline(answer), command, formatter)]
    blocks += [_reason(at, reason, formatter, 1) for at, reason in enumerate(answer.reasons, 1)]
    if answer.leads and answer.reasons:
        blocks.append(rich(line(text("ほかの手がかり", "bold"), "（理由かどうかは不確かです）")))
    blocks += map(partial(lead_block, formatter), answer.leads, formatter.discussions(answer.leads))
    if answer.counter:
        blocks.append(rich(line(text("反対の声", "bold")), quote_block(formatter, *answer.counter)))
    choices: list[tuple[str, str, Command]] = []
    if any(len(reason.quotes) > 1 for reason in answer.reasons):
        choices.append(("引用をもっと見る", PRIVATE_ACTION, MoreQuotesCommand(**vars(command))))
    if len(answer.reasons) > 1:
        choices.append(("理由のつながりを図で見る", ASK_ACTION, ReasonGraphCommand(**vars(command))))
    if offers_web and not command.web:
        choices.append(("Web でも探す（質問の言葉を外部に送信）", ASK_ACTION, replace(command, web=True)))
    if answer.opinions:
        blocks.append(rich(line("代わりに、こんな印象が語られています。押すと理由を探します。")))
        blocks += opinion_buttons(answer.opinions, command)
    notes = [note(f"{source} に接続できなかったため、それ以外から探しました。") for source in answer.unavailable]
    notes += (
        [note("引用は、このワークスペースで設定された LLM が選びました。")]
        if answer.is_judged and answer.reasons
        else []
    )
    notes += [note("LLM から使える応答がなかったため、LLM なしで答えました。")] if answer.judge_fault else []
    return Reply(headline(answer), blocks + buttons(*choices) + notes)


def quotes_reply(answer: Answer, command: WhyCommand, formatter: Formatter) -> Reply:
    reasons = [_reason(at, reason, formatter, _QUOTES_ON_REQUEST) for at, reason in enumerate(answer.reasons, 1)]
    return Reply(headline(answer), [opening_block(headline(answer), command, formatter), *reasons])


def graph_reply(answer: Answer, labels: list[str], png: bytes) -> Reply:
    title = f"{_sought(answer.question)}のつながり"
    links = "".join(
        f"「{labels[link.start]}」は「{labels[link.end]}」と一緒に語られています。" for link in answer.links
    )
    explanation = note(
        "右向きの矢印が太いほど有力な理由です。左の矢印は、ある理由のすぐそばで別の理由も語られていることを表します。"
    )
    picture = Picture(png, "naze-reasons.png", title, f"{title}。理由は、{'、'.join(labels)}。{links}")
    return Reply(title, [rich(line(f"{title}です。")), explanation], picture)


def opinion_buttons(opinions: list[Opinion], command: WhyCommand | ImpressionsCommand) -> list[Block]:
    """Each asks why a verdict is passed."""

    def why(impression: str) -> WhyCommand:
        return WhyCommand(
            object=command.object, impression=impression, channels=command.channels, period=command.period
        )

    return buttons(*((f"{clip(o.label, 24)}（{o.voices}）", ASK_ACTION, why(o.label)) for o in opinions[:_OFFERED]))


def opening_block(sentence: str, command: ScopedCommand, formatter: Formatter) -> Block:
    """A reply's first line. The sentence names the job and the subject, and the range follows it."""
    scope: list[Block | str] = [part for channel_id in command.channels for part in (" ", channel(channel_id))]
    scope += [f" {formatter.period(command.period)}"] if command.period != ALWAYS else []
    scope += [" Web を含む"] if uses_web(command) else []
    return rich(line(sentence, *(["　範囲:", *scope] if scope else [])))


def with_range(reply: Reply, command: ScopedCommand, formatter: Formatter) -> Reply:
    """For a reply that opens with one plain paragraph."""
    sentence = "".join(part["text"] for part in reply.blocks[0]["elements"][0]["elements"])
    return replace(reply, blocks=[opening_block(sentence, command, formatter), *reply.blocks[1:]])


def _reason(rank: int, reason: Reason, formatter: Formatter, quotes: int) -> Block:
    heading = line(text(f"{rank}. {reason.label}" if reason.label else f"理由{rank}", "bold"), voices(reason))
    return rich(heading, *(quote_block(formatter, *quote) for quote in reason.quotes[:quotes]))
