"""Short things that naze says in Slack: help, refusals and faults."""

from collections.abc import Sequence

from bot.requests.types import Command
from bot.views.slack.blocks import (
    SHARE_ACTION,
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

EXAMPLES = (
    ("@naze なぜ経費精算は面倒なのか?", "理由を、実際の発言の引用つきで探します"),
    ("@naze 経費精算の印象", "どう言われているかを一覧にします"),
    ("@naze 経費精算の締め日はいつ?", "ほかの質問やキーワードには、関係しそうな発言を挙げます"),
    ("@naze 先週何が決まった?", "その間のおもな話題をまとめます"),
    ("@naze 流れ", "スレッドやチャンネルの話題の移り変わりを図にします"),
    ("@naze いま", "いま話題になっている言葉を答えます"),
    ("/naze ダイジェスト 平日 9:00", "おもな話題を定期的に投稿します"),
    ("/naze ダイジェスト 2週間", "その間の話題をまとめます。DM では、参加中の全チャンネルが対象です"),
)
SCHEDULE_EXAMPLES = ("毎日 9:00", "平日 9時", "毎週月曜 10:00", "毎月1日 9:00")
_MOST_NAMED = 5
WORKING = "が発言を調べています…"  # Slack puts the app's name before it


def examples() -> list[Block]:
    return [
        rich(bullets(*(line(text(typed, "code"), f"　{effect}") for typed, effect in EXAMPLES))),
        note(
            "#チャンネル名 や「先週」「今月」を添えると絞り込めます。"
            "答えのあとは「他には?」「もっと詳しく」「先週だと?」と続けられます。"
            "/naze や DM で聞くと、答えはあなたにだけ表示されます。"
        ),
    ]


def help_() -> Reply:
    return text_reply("こんなふうに話しかけてください。").followed_by(*examples())


def greeting() -> Reply:
    return text_reply(
        "このチャンネルの発言を過去の分も含めて読み、「なぜ〜?」への回答や話題の整理に使います。使い方は ",
        text("@naze 使い方", "code"),
        " でどうぞ。",
    )


def not_reading(channel_id: str) -> Reply:
    return text_reply("管理者の設定により、", channel(channel_id), " の発言は読み込みません。")


def unreadable_channel() -> Reply:
    return text_reply(
        "指定されたチャンネルは、ここでは参照できません。"
        "名前が合っているかを確かめ、naze が参加していなければ、そのチャンネルで ",
        text("/invite @naze", "code"),
        " を実行してください。非公開チャンネルについては、その中か DM で聞いてください。",
    )


def not_in_channel(channel_id: str) -> Reply:
    return text_reply(
        "naze は ",
        channel(channel_id),
        " の発言を読んでいません。そのチャンネルで ",
        text("/invite @naze", "code"),
        " を実行してください。",
    )


def name_a_channel() -> Reply:
    return text_reply(
        "どのチャンネルかを添えてください。例: ",
        text("流れ #general", "code"),
        "　メッセージのリンクを貼ることもできます。",
    )


def no_channels_in_common() -> Reply:
    return text_reply(
        "あなたと naze がどちらも参加しているチャンネルがありません。まとめたいチャンネルで ",
        text("/invite @naze", "code"),
        " を実行してください。",
    )


def channels_unconfirmed() -> Reply:
    return text_reply("参加しているチャンネルを Slack で確認できませんでした。少し待ってからもう一度お試しください。")


def share_button(command: Command) -> list[Block]:
    return buttons(("チャンネルに共有", SHARE_ACTION, command))


def cannot_share() -> Block:
    return note("あなたと naze がどちらも参加しているチャンネルでないと投稿できないため、あなたにだけ表示しています。")


def busy() -> Reply:
    return text_reply(
        "質問が立て込んでいて、一部を受け付けられませんでした。すみませんが、先の回答が届いてからもう一度お願いします。"
    )


def store_failing() -> Reply:
    return text_reply(
        "naze の保存先に書き込めないため、いまは答えられません。"
        "管理者に、ディスクの空きと naze のログを確認するよう伝えてください。"
    )


def failed() -> Reply:
    return text_reply(
        "すみません、処理の途中でエラーが起きました。続くようなら、管理者に naze のログを確認するよう伝えてください。"
    )


def too_slow() -> Reply:
    return text_reply(
        "すみません、時間がかかりすぎたため中断しました。チャンネルや期間を絞って、もう一度お試しください。"
    )


def given_up() -> Reply:
    return text_reply("すみません、障害のため、先のご質問にお答えできませんでした。もう一度お試しください。")


def upload_failed() -> Reply:
    return text_reply(
        "図をアップロードできませんでした。少し待ってからもう一度お試しください。続くようなら、管理者に ",
        text("naze doctor", "code"),
        " の実行を頼んでください。",
    )


def not_posted(error: str, channel_id: str) -> Reply:
    return text_reply(
        channel(channel_id),
        f" に投稿できませんでした（{error}）。naze が参加しているか、投稿が制限されていないかを確かめてください。",
    )


def partly_read(complete: int, total: int) -> Block:
    return note(
        f"過去の発言を読み込んでいる途中です（{total}チャンネル中{complete}チャンネルが完了）。あとで聞き直すと、結果が変わることがあります。"
    )


def unconfirmed() -> Block:
    return note("Slack で閲覧権限を確認できなかったため、一部のチャンネルを除いています。")


def confined(*, is_personal: bool) -> Block:
    if is_personal:
        return note("ゲストやほかのワークスペースの方には、参加しているチャンネルの発言だけから答えます。")
    return note(
        "ゲストやほかのワークスペースの人も読めるため、このチャンネルの発言だけから探しました。"
        "/naze や DM で聞くと、あなたが読めるほかのチャンネルも探します。"
    )


def unchecked(names: Sequence[str]) -> Block:
    return note(_unchecked(names))


def nothing_checked(names: Sequence[str]) -> Reply:
    return text_reply(_unchecked(names))


def _unchecked(names: Sequence[str]) -> str:
    named = "、".join(f"#{name}" for name in names[:_MOST_NAMED]) + (" など" if len(names) > _MOST_NAMED else " ")
    return (
        f"{named}は、発言が削除・編集されていないかを Slack で確認できなかったため、除いています。"
        "少し待ってからもう一度お試しください。"
    )


def picture_in_dm() -> Block:
    return note("図は naze からの DM でお送りします。")
