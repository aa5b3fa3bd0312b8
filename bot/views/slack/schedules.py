"""Setting, listing and stopping digests in Slack."""

from collections.abc import Sequence

from bot.commands.schedules import Recurrence
from bot.views.formatting import Formatter
from bot.views.recurrence import recurrence_text
from bot.views.slack.blocks import Block, Reply, bullets, channel, line, note, rich, text, text_reply
from bot.views.slack.notices import SCHEDULE_EXAMPLES
from engine.store.channels.schedules import Schedule


def scheduled(schedule: Schedule, due: float, preview: Reply, formatter: Formatter) -> Reply:
    when = recurrence_text(Recurrence(schedule.days, schedule.minute))
    opening = text_reply(
        f"{when} に、",
        channel(schedule.channel),
        f" へダイジェストを投稿します。次回は {formatter.moment(due)} です。話がなかった回は投稿しません。",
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
