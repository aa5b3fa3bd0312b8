"""Setting, listing and stopping digests in Slack."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.requests.schedules import MOST_SCHEDULES, Recurrence, is_overdue
from bot.requests.types import (
    ChangeScheduleCommand,
    Command,
    ListSchedulesCommand,
    SetScheduleCommand,
    StopChosenCommand,
)
from bot.views.formatting import Formatter
from bot.views.recurrence import recurrence_text, time_text
from bot.views.slack.blocks import (
    ASK_ACTION,
    Block,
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
from bot.views.slack.notices import SCHEDULE_EXAMPLES
from engine.store.channels.schedules import Obstacle, Schedule, Trouble
from engine.store.privacy.audience import Audience

_MOST_LISTED = 30
_MOST_NAMED = 5  # of a schedule's channels, so that a list of schedules fits in a message
_STOP = text("/naze ダイジェスト 停止", "code")


@dataclass(frozen=True)
class ScheduleReply(Reply):
    schedule: int = 0  # the id of the one that it sets, which the next message may correct


def scheduled(
    schedule: Schedule,
    earlier: Schedule | None,
    others: Sequence[Schedule],
    preview: Reply,
    audience: Audience,
    formatter: Formatter,
) -> Reply:
    """`earlier` is the schedule that it changed, and `others` are those that stay beside it."""
    when, due = _when(schedule), Recurrence.of(schedule).following(formatter.now, formatter.zone)
    if not earlier:
        summary, change = f"ダイジェストを {when} に設定しました。", ""
    elif earlier.days != schedule.days:
        summary = change = f"ダイジェストを {_when(earlier)} から {when} に変更しました。"
    elif earlier.minute == schedule.minute:
        summary = change = "同じダイジェストがすでに設定されています。"
    else:
        whose = "" if earlier.owner == schedule.owner else f"{_name(earlier.owner, formatter)}が設定した"
        times = f"{time_text(earlier.minute)} から {time_text(schedule.minute)}"
        summary = change = f"{whose}ダイジェストの時刻を {times} に変更しました。"
    covers = _covers(schedule, audience)
    opening = line(
        f"{change}{when} に、",
        *(["naze からの DM で"] if schedule.is_personal else [channel(schedule.channel), " へ"]),
        f"ダイジェストを投稿します。次回は {formatter.moment(due)} です。話がなかった回は投稿しません。",
        *(["\n", *covers] if covers else []),
    )
    blocks = [rich(opening)]
    if others:
        kept = bullets(*(_described(other, audience, formatter) for other in others))
        blocks.append(rich(line("次のダイジェストも続きます。やめるときは ", _STOP, " で選べます。"), kept))
    blocks += [{"type": "divider"}, note("プレビュー: いま投稿すると、こうなります。"), *preview.blocks]
    return ScheduleReply(summary, blocks, preview.picture, schedule=schedule.id)


def only_read(command: Command) -> Reply:
    """For `naze ask`, which changes no schedule."""
    if isinstance(command, SetScheduleCommand):
        deed = f"ダイジェストを {recurrence_text(command.recurrence)} に設定"
    elif isinstance(command, ChangeScheduleCommand):
        deed = f"ダイジェストの日時を「{command.words}」に変更"
    else:
        deed = "ダイジェストの設定を表示" if isinstance(command, ListSchedulesCommand) else "ダイジェストを停止"
    return text_reply(f"Slack では、{deed}します。ここでは何も変更しません。")


def schedule_blocks(schedules: Sequence[Schedule], audience: Audience, formatter: Formatter) -> list[Block]:
    if not schedules:
        advice = line(
            "ダイジェストは設定されていません。チャンネルで ",
            text(f"/naze ダイジェスト {SCHEDULE_EXAMPLES[1]}", "code"),
            " のように入力すると始まります。naze との DM で入力すると、あなた専用になります。1回だけ見るなら ",
            text("/naze ダイジェスト 先週", "code"),
            " です。",
        )
        return [rich(advice)]
    more = f"ほかに{len(schedules) - _MOST_LISTED}件あります。" if len(schedules) > _MOST_LISTED else ""
    return [
        *(rich(bullets(_described(schedule, audience, formatter))) for schedule in schedules[:_MOST_LISTED]),
        note(f"{more}やめるときは、投稿先のチャンネルや DM で /naze ダイジェスト 停止 と入力します。"),
    ]


def schedules_reply(schedules: Sequence[Schedule], audience: Audience, formatter: Formatter) -> Reply:
    return Reply("ダイジェストの設定", schedule_blocks(schedules, audience, formatter))


def which_to_stop(schedules: Sequence[Schedule], audience: Audience, formatter: Formatter) -> Reply:
    question = f"ダイジェストが{len(schedules)}件あります。どれを停止しますか?"
    listed = bullets(*(_described(schedule, audience, formatter) for schedule in schedules)) | {"style": "ordered"}
    choices = [
        (f"{number}. {_when(schedule)} を停止", ASK_ACTION, StopChosenCommand(schedules=(schedule.id,)))
        for number, schedule in enumerate(schedules, 1)
    ]
    everything = StopChosenCommand(schedules=tuple(schedule.id for schedule in schedules))
    return Reply(question, [rich(line(question), listed), *buttons(*choices, ("すべて停止", ASK_ACTION, everything))])


def stopped(schedules: Sequence[Schedule], audience: Audience, formatter: Formatter) -> Reply:
    said = "ダイジェストを停止しました。"
    listed = (line(*_settings(schedule, audience), _setter(schedule, formatter)) for schedule in schedules)
    return Reply(said, [rich(line(said), bullets(*listed))])


def which_to_change(schedules: Sequence[Schedule], audience: Audience, formatter: Formatter) -> Reply:
    said = f"ダイジェストが{len(schedules)}件あり、どれを変更するのか分かりませんでした。"
    advice = line(
        said,
        "時刻は、同じ曜日で ",
        text(f"/naze ダイジェスト {SCHEDULE_EXAMPLES[2]}", "code"),
        " のように設定し直すと変わります。曜日を変えるときは、",
        _STOP,
        " のあとで設定してください。",
    )
    return Reply(said, [rich(advice, bullets(*(_described(one, audience, formatter) for one in schedules)))])


def none_to_change() -> Reply:
    return text_reply(
        "ここには、変更できるダイジェストがありません。",
        text(f"/naze ダイジェスト {SCHEDULE_EXAMPLES[1]}", "code"),
        " のように入力すると始まります。",
    )


def none_to_stop(*, is_personal: bool) -> Reply:
    if is_personal:
        return text_reply(
            "あなた専用のダイジェストは設定されていません。チャンネルのものは、そのチャンネルで停止します。"
        )
    return text_reply("このチャンネルにダイジェストは設定されていません。")


def already_stopped() -> Reply:
    return text_reply("そのダイジェストは、すでに停止されています。")


def retimed_by_another(earlier: Schedule, schedule: Schedule, formatter: Formatter) -> Reply:
    what, when = ("の時刻", time_text(schedule.minute)) if earlier.days == schedule.days else ("", _when(schedule))
    change = f"{what}を、{_name(schedule.owner, formatter)}が {when} に変更しました。"
    return text_reply(*_yours(earlier), change)


def stopped_by_another(schedule: Schedule, person: str, formatter: Formatter) -> Reply:
    return text_reply(*_yours(schedule), f"を、{_name(person, formatter)}が停止しました。")


def paused(schedule: Schedule, trouble: Trouble) -> Reply:
    """For its owner. It names only the channels that they chose."""
    remedy = {
        Obstacle.UNREADABLE: "そのチャンネルをまた読めるようになれば再開します。"
        if schedule.is_personal
        else "投稿先にゲストや社外の人が加わったときや、対象が非公開になったときに起こります。元に戻れば再開します。",
        Obstacle.NOT_JOINED: "そのチャンネルで /invite @naze を実行すると再開します。",
        Obstacle.REFUSED: "投稿が制限されていないかを確かめてください。投稿できるまで、自動でやり直します。",
        Obstacle.FAILED: "自動でやり直します。続くようなら、管理者に naze のログを確認するよう伝えてください。",
    }[trouble.obstacle]
    covers = _covers(schedule, Audience(frozenset(schedule.covers)), most=len(schedule.covers))
    return text_reply(
        *_yours(schedule),
        f"を休止しています。{_cause(schedule, trouble)}。{remedy}休止中の分は、再開したときにまとめて投稿します。",
        *(["\n", *covers] if covers else []),
        "\nやめるときや対象を選び直すときは、投稿先で ",
        _STOP,
        " と入力してください。",
    )


def cannot_cover(channel_id: str, *, is_personal: bool) -> Reply:
    rule = (
        "あなたが読めるチャンネルです。"
        if is_personal
        else "このチャンネルの全員が読めるチャンネルです。"
        "ゲストや社外の人がいるチャンネルでは、そのチャンネル自身だけが対象になります。"
    )
    return text_reply(channel(channel_id), f" は対象にできません。対象にできるのは、naze が参加していて、{rule}")


def too_many() -> Reply:
    return text_reply(f"1か所に設定できるダイジェストは{MOST_SCHEDULES}件までです。", _STOP, " で減らしてください。")


def stop_it_there(channel_id: str) -> Reply:
    return text_reply("ダイジェストは、投稿先のチャンネルで停止します。", channel(channel_id), " で入力してください。")


def set_in_a_channel() -> Reply:
    return text_reply(
        "ダイジェストは、投稿先のチャンネルで設定します。"
        "あなたと naze がどちらも参加しているチャンネルで入力してください（招待は ",
        text("/invite @naze", "code"),
        "）。あなた専用のものは、naze との DM で設定できます。",
    )


def _described(schedule: Schedule, audience: Audience, formatter: Formatter) -> Block:
    state: list[Block | str] = []
    if trouble := schedule.trouble:
        state = ["\n", text("休止中", "bold"), f"（{formatter.day(trouble.since)}から）: {_cause(schedule, trouble)}。"]
    elif is_overdue(schedule, formatter.now, formatter.zone):
        state = ["\n", text("遅れています", "bold"), ": 投稿できるまで、自動でやり直します。"]
    return line(*_settings(schedule, audience), _setter(schedule, formatter), *state)


def _settings(schedule: Schedule, audience: Audience) -> list[Block | str]:
    place = "あなたへの DM" if schedule.is_personal else channel(schedule.channel)
    covers = _covers(schedule, audience)
    return [place, f"　{_when(schedule)}{'　' if covers else ''}", *covers]


def _covers(schedule: Schedule, audience: Audience, most: int = _MOST_NAMED) -> list[Block | str]:
    if schedule.covers == (schedule.channel,):
        return []
    if not schedule.covers:
        return ["対象: あなたと naze が参加しているすべてのチャンネル"]
    named = list(filter(audience.reads, schedule.covers))[:most]
    rest = "" if len(named) == len(schedule.covers) else " ほか" if named else " ほかのチャンネル"
    return ["対象:", *(part for covered in named for part in (" ", channel(covered))), rest]


def _cause(schedule: Schedule, trouble: Trouble) -> str:
    readers = "あなたが読めない" if schedule.is_personal else "投稿先の一部の人が読めない"
    return {
        Obstacle.UNREADABLE: f"対象に、{readers}チャンネルがあります",
        Obstacle.NOT_JOINED: "対象に、naze が読んでいないチャンネルがあります",
        Obstacle.REFUSED: f"Slack に投稿できませんでした（{trouble.error}）",
        Obstacle.FAILED: "作成の途中でエラーが起きました",
    }[trouble.obstacle]


def _yours(schedule: Schedule) -> list[Block | str]:
    if schedule.is_personal:
        return [f"あなた専用のダイジェスト（{_when(schedule)}）"]
    return ["あなたが設定した ", channel(schedule.channel), f" のダイジェスト（{_when(schedule)}）"]


def _setter(schedule: Schedule, formatter: Formatter) -> str:
    return "" if schedule.is_personal else f"　設定: {_name(schedule.owner, formatter)}"


def _name(person: str, formatter: Formatter) -> str:
    """As text, so that nobody is pinged."""
    return f"{formatter.people[person][:20]}さん" if person in formatter.people else "ほかのメンバー"


def _when(schedule: Schedule) -> str:
    return recurrence_text(Recurrence.of(schedule))
