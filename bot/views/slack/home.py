"""The App Home: examples, what has been read, and the digests."""

from collections.abc import Sequence

from bot.views.formatting import Formatter
from bot.views.slack.blocks import Block, bullets, channel, line, note, rich, text
from bot.views.slack.notices import examples
from bot.views.slack.schedules import schedule_blocks
from engine.store.channels.schedules import Schedule
from engine.store.inventory import ChannelSummary
from engine.store.privacy.audience import Audience

_MOST_CHANNELS = 30
_TO_LLM = (
    "質問とそれに関係する発言は、引用を選ぶために、管理者が設定した LLM へ投稿者名を伏せて送られることがあります。"
)
_REQUESTS_TO_LLM = (
    "naze へのメッセージは、何を頼まれたかを読み取るために、管理者が設定した LLM へ送られることがあります。"
)


def home_blocks(
    channels: Sequence[ChannelSummary],
    documents: int,
    schedules: Sequence[Schedule],
    audience: Audience,
    formatter: Formatter,
    *,
    uses_llm: bool = False,
    sends_requests: bool = False,
) -> list[Block]:
    def described(holding: ChannelSummary) -> Block:
        span = (
            f"（{formatter.day(holding.first)}〜{formatter.day(holding.last)}）"
            if holding.first and holding.last
            else ""
        )
        state = "　読み込み中" if holding.is_member and not holding.is_complete else ""
        return line(channel(holding.channel), f"　{holding.messages:,}件{span}{state}")

    largest = sorted(channels, key=lambda holding: -holding.messages)[:_MOST_CHANNELS]
    lines = [*map(described, largest), *([line(f"共有された文書　{documents:,}件")] if documents else [])]
    invitation = line("まだありません。チャンネルで ", text("/invite @naze", "code"), " を実行すると読み始めます。")
    more = f"ほかに{len(channels) - len(largest)}チャンネルあります。" if len(channels) > len(largest) else ""
    return [
        _heading("使い方"),
        *examples(),
        _heading("読み込んだ発言"),
        rich(bullets(*lines) if lines else invitation),
        note(f"{more}あなたが読めるものだけを表示しています。DM は読み込みません。"),
        *([note(_TO_LLM)] if uses_llm else []),
        *([note(_REQUESTS_TO_LLM)] if sends_requests else []),
        _heading("ダイジェスト"),
        *schedule_blocks(schedules, audience, formatter),
    ]


def _heading(content: str) -> Block:
    return {"type": "header", "text": {"type": "plain_text", "text": content}}
