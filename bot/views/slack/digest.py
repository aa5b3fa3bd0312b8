"""Digests and their schedules in Slack."""

from collections.abc import Sequence

from bot.commands.schedules import DAILY, WORKDAYS, Recurrence
from bot.commands.types import Ask, Job
from bot.views.formatting import Formatter
from bot.views.slack.blocks import (
    ASK_ACTION,
    Block,
    Picture,
    Reply,
    bullets,
    buttons,
    channel,
    line,
    note,
    rich,
    text,
    text_reply,
)
from bot.views.slack.flow import alt_text
from bot.views.slack.notices import SCHEDULE_EXAMPLES
from bot.views.slack.quotes import quote_block
from engine.charts.graph import NUMERALS, Graph
from engine.digest.digest import Digest
from engine.digest.stories import Story
from engine.evidence.question import Question
from engine.store.channels.schedules import Schedule
from engine.text.clipping import clip

MOVEMENTS = {"new": "新しい話題", "rising": "増えた話題", "fading": "落ち着いた話題"}


def counts(story: Story) -> str:
    tally = f"{len(story.messages)}件・{story.people}人"
    if story.movement == "fading":
        return f"直前は{tally}"
    return f"{tally}（それまでは{story.earlier}件）" if story.movement == "rising" else tally


def digest_reply(
    digest: Digest, graph: Graph, png: bytes, questions: Sequence[Question], ask: Ask, formatter: Formatter
) -> Reply:
    places = [part for channel_id in ask.channels for part in (" ", channel(channel_id))]
    blocks = [rich(line(text(graph.title, "bold"), *places))]
    for movement, heading in MOVEMENTS.items():
        stories = [(at, story) for at, story in enumerate(digest.stories) if story.movement == movement]
        blocks += [note(heading)] if stories else []
        blocks += [_story(NUMERALS[at], story, formatter) for at, story in stories]
    choices = [
        (f"{clip(x, 14)}はなぜ「{clip(y, 12)}」?", ASK_ACTION, Ask(job=Job.WHY, object=x, impression=y))
        for x, y in questions
    ]
    summary = f"{graph.title}: {'、'.join(story.terms[0] for story in digest.stories)}"
    return Reply(summary, blocks + buttons(*choices), Picture(png, "naze-digest.png", graph.title, alt_text(graph)))


def _story(numeral: str, story: Story, formatter: Formatter) -> Block:
    others = f"（{'・'.join(story.terms[1:])}）" if story.terms[1:] else "　"
    heading = line(text(f"{numeral} {story.terms[0]}", "bold"), others, counts(story))
    last = quote_block(formatter, story.latest, width=80, lead="最後" if story.movement == "fading" else "最新")
    return rich(heading, quote_block(formatter, story.beginning, width=80, lead="発端"), last)


def nothing_moved(digest: Digest, formatter: Formatter) -> Reply:
    when = formatter.period(digest.period)
    if not digest.messages:
        return text_reply(f"この期間（{when}）には、発言がありません。")
    if not digest.has_usual_talk:
        return text_reply(
            f"この期間（{when}）より前の発言が少なく、ふだんとの比較がまだできません。話題は ",
            text("流れ", "code"),
            " で見られます。",
        )
    return text_reply(f"この期間（{when}）は、ふだんと比べて目立った動きがありませんでした。")


def recurrence_text(recurrence: Recurrence) -> str:
    days = {DAILY: "毎日", WORKDAYS: "祝日を除く平日"}.get(recurrence.days) or f"毎週{'・'.join(recurrence.days)}曜"
    return f"{days} {recurrence.minute // 60}:{recurrence.minute % 60:02d}"


def scheduled(schedule: Schedule, due: float, preview: Reply, formatter: Formatter) -> Reply:
    when = recurrence_text(Recurrence(schedule.days, schedule.minute))
    opening = text_reply(
        f"{when} に、",
        channel(schedule.channel),
        f" へダイジェストを投稿します。次回は {formatter.moment(due)} です。動きがなかった回は投稿しません。",
    )
    blocks = [
        *opening.blocks,
        {"type": "divider"},
        note("プレビュー: いま投稿すると、こうなります。"),
        *preview.blocks,
    ]
    return Reply(f"ダイジェストを {when} に設定しました。", blocks, preview.picture)


def schedule_blocks(schedules: Sequence[Schedule]) -> list[Block]:
    def described(schedule: Schedule) -> Block:
        covers = [part for covered in schedule.covers for part in (" ", channel(covered))]
        scope = ["　対象:", *covers] if schedule.covers != (schedule.channel,) else []
        return line(
            channel(schedule.channel),
            f"　{recurrence_text(Recurrence(schedule.days, schedule.minute))}",
            *scope,
        )

    example = text(f"/naze ダイジェスト {SCHEDULE_EXAMPLES[1]}", "code")
    if not schedules:
        return [
            rich(
                line(
                    "ダイジェストは設定されていません。チャンネルで ",
                    example,
                    " のように入力すると始まります。",
                )
            )
        ]
    return [
        *(rich(bullets(described(schedule))) for schedule in schedules[:40]),
        note("やめるときは、そのチャンネルで /naze ダイジェスト 停止 と入力します。"),
    ]


def schedules_reply(schedules: Sequence[Schedule]) -> Reply:
    return Reply("ダイジェストの設定", schedule_blocks(schedules))


def stopped(was_set: bool) -> Reply:
    return text_reply(
        "このチャンネルのダイジェストを停止しました。"
        if was_set
        else "このチャンネルにダイジェストは設定されていません。"
    )


def cannot_cover(channel_id: str) -> Reply:
    return text_reply(
        channel(channel_id),
        " は対象にできません。"
        "対象にできるのは、naze が参加していて、このチャンネルの全員が読めるチャンネルです。"
        "ゲストや社外の人がいるチャンネルでは、そのチャンネル自身だけが対象になります。",
    )


def stop_it_there(channel_id: str) -> Reply:
    return text_reply("ダイジェストは、投稿先のチャンネルで停止します。", channel(channel_id), " で入力してください。")


def set_in_a_channel() -> Reply:
    return text_reply(
        "ダイジェストは、投稿先のチャンネルで設定します。"
        "あなたと naze がどちらも参加しているチャンネルで入力してください（招待は ",
        text("/invite @naze", "code"),
        "）。",
    )
