"""Whether the label before some words is a speaker's."""

import re
from functools import lru_cache

from engine.text.analysis import analyse
from engine.text.words import Pos

FRONT_PAGE = frozenset(
    "日時 日付 日程 時間 場所 会場 出席 出席者 参加者 欠席 欠席者 議題 件名 会議名 書記 記録 記録者 作成者 作成日 資料 "
    "開催日 開催日時 開催場所 配布資料 配付資料 議事録 タイトル 次回 招待済み 添付ファイル 文字起こし 発言者 話者 "
    "氏名 名前 date time location attendees participants invited attachments agenda title subject transcript".split()
)
_OTHER_LABELS = frozenset(
    "理由 原因 結論 結果 決定 決定事項 課題 問題 問題点 対策 対応 目的 背景 概要 要約 まとめ 備考 補足 参考 注 注意 例 "
    "担当 期限 宿題 予算 費用 音楽 拍手 笑 笑い url todo note ps re music applause laughter blank_audio".split()
)
_ROLE = re.compile(
    r"(?:話者|発言者|参加者|スピーカー|speaker|guest)[\s_]*\w{1,2}|[A-PR-ZＡ-ＰＲ-Ｚ]|司会者?|進行|事務局|講師|聞き手"
    r"|.*(?:さん|氏|君|様|先生|[議部課係会社市町村座局室]長|委員長?|議員|知事|大臣|参考人)",
    re.IGNORECASE,
)
_AFFILIATION = re.compile(r"[(（\[【].*[)）\]】]")
_SPEECH = re.compile(
    r"[。、！？!?「」]|(?:です|ます|ました|でした|ません|ください|から|まで|[はを])$"
    r"|[^ぁ-ん\s][ぁ-ん]*[がにで]$"  # but まつなが and かえで are names
)


def folded(label: str) -> str:
    return "".join(label.split()).casefold()


def is_name(label: str) -> bool:
    """It could be one: people join a call under any name."""
    name = _AFFILIATION.sub("", label).strip() or label
    is_other = folded(label) in FRONT_PAGE or folded(label) in _OTHER_LABELS
    return bool(re.search(r"[^\W\d]", name)) and len(name) <= 40 and not is_other and not _SPEECH.search(name)


@lru_cache(maxsize=1024)
def is_person(label: str) -> bool:
    """It is known for a person's name or role."""
    if _ROLE.fullmatch(label) or re.fullmatch(r"[A-Z][a-z]+,? [A-Z][a-z]+", label):
        return True
    words = [word for sentence in analyse(label) for word in sentence.words]
    return any(word.pos is Pos.PERSON for word in words) and not any(word.surface in "はがをにと" for word in words)
