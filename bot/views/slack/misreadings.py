"""What naze did not understand, with an example of the command that was meant."""

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.types import (
    Command,
    DigestCommand,
    FlowCommand,
    ImpressionsCommand,
    NowCommand,
    SearchCommand,
    WhyCommand,
)
from bot.views.slack.blocks import Block, Reply, text, text_reply
from bot.views.slack.notices import SCHEDULE_EXAMPLES, unreadable_channel
from engine.search.question import LONGEST_QUESTION
from engine.text.clipping import clip
from engine.text.secrets import masked

_PERIOD_EXAMPLES = ("5/8から", "2週間", "先週")
_EXAMPLES: dict[type[Command], str] = {
    WhyCommand: "なぜ経費精算は面倒なのか?",
    ImpressionsCommand: "経費精算の印象",
    SearchCommand: "経費精算の締め日はいつ?",
    FlowCommand: "流れ",
    NowCommand: "いま",
    DigestCommand: "ダイジェスト",
}


def not_understood(error: ParseError) -> Reply:
    part, example = f"「{clip(masked(error.part), 40)}」", _EXAMPLES.get(error.meant, _EXAMPLES[WhyCommand])
    match error.problem:
        case ParseProblem.SUBJECT:
            return text_reply(
                "何についての質問かを読み取れませんでした。対象を入れて聞いてください。例:", *_lines(example)
            )
        case ParseProblem.NOTHING_EARLIER:
            return text_reply(
                "どの質問の続きかが分かりませんでした。続きは、naze が答えたスレッドか DM で聞けます。"
                "新しく聞くときの例:",
                *_lines(example),
            )
        case ParseProblem.SCHEDULE:
            return text_reply(
                f"{part}を、期間や曜日、時刻として読み取れませんでした。" if error.part else "",
                "定期的に投稿するには、チームのタイムゾーンの時刻(0:00〜23:59)を1つ、次のように指定してください。",
                *_lines(*(f"/naze ダイジェスト {when}" for when in SCHEDULE_EXAMPLES)),
                "\n1回だけ見るには、期間を指定します。",
                *_lines(*(f"/naze ダイジェスト {when}" for when in _PERIOD_EXAMPLES)),
                "\n確認は「一覧」、やめるときは「停止」です。1回だけの変更や一時停止はできません。",
            )
        case ParseProblem.PERIOD | ParseProblem.UNREAD_PERIOD:
            periods = _PERIOD_EXAMPLES if error.meant is DigestCommand else ("4/1〜4/10", "先週")
            return text_reply(
                f"{part}という期間は存在しません。日付を確かめてください。例:"
                if error.problem is ParseProblem.PERIOD
                else f"{part}は、何日から何日までのことですか? 例:",
                *_lines(*(f"{example} {period}" for period in periods)),
            )
        case ParseProblem.CHANNEL:
            named = text_reply(f"{part}がどのチャンネルのことか分かりませんでした。例:", *_lines(f"{example} #general"))
            return named.followed_by(*unreadable_channel().blocks)
        case ParseProblem.TOO_LONG:
            return text_reply(
                f"長すぎて読み取れませんでした。聞きたいことを{LONGEST_QUESTION}文字以内の一文にしてください。例:",
                *_lines(example),
            )


def _lines(*examples: str) -> list[Block | str]:
    return [part for example in examples for part in ("\n", text(example, "code"))]
