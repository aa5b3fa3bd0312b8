"""Messages that go on from naze's last answer: 他には?, もっと詳しく, 先週だと?, じゃあYは?"""

import re
from dataclasses import replace
from datetime import date, tzinfo
from enum import Enum, auto
from typing import NamedTuple, TypeGuard

from bot.requests.anaphora import without_pointer
from bot.requests.intents import asks_for_help, asks_for_news
from bot.requests.keywords import keywords
from bot.requests.parse import CHANNEL, typed_text
from bot.requests.periods import SPAN, span_in
from bot.requests.types import (
    Command,
    DigestCommand,
    FlowCommand,
    ImpressionsCommand,
    NowCommand,
    PlaceCommand,
    QuestionCommand,
    ScopedCommand,
    SearchCommand,
    WhyCommand,
)
from engine.answer.answer_types import sought_in
from engine.period import ALWAYS
from engine.text.normalisation import WHY, sentences_of
from engine.text.secrets import masked

_LINK = re.compile("<#[^<>]*>")
_LONGEST = 200  # characters of markup
_LONGEST_SCOPE = 30
_THEN = (
    r"(?:(?:それ)?じゃ[あぁ]?|(?:それ)?では|(?:それ)?なら|だったら|ほな|ほんなら|そしたら|"
    r"逆に|ちなみに|あと|で(?=[、 ])|(?:what|how) about|and)"
)
_ASK = (
    r"[はもをが]?[、 ]?(?:何か|なにか|なんか)?(?:ある|あります|あれば|あったら|ない|ないん|ありません|あらへん|"
    r"どう(?:なる|なります)?|どうだった)?"
    r"(?:(?:教え|おしえ|見せ|みせ|探し|調べ|出し|挙げ|説明し|絞っ|し|やっ)て(?:み[てる]|[やよ]|ください|下さい|くれ[るん]?|ほしい|欲しい|"
    r"(?:もらえ|いただけ|頂け)(?:る|ます|ません))?|知りたい|聞きたい|見たい|ください|ちょうだい|お願い(?:します|できますか?)?|頼む)?"
    r"(?:な?[のん])?(?:です|でしょう)?(?:か[なね]?)?"
)
_MORE = re.compile(
    rf"{_THEN}?[、 ]?(?:(?:もっと|まだ)?(?:その)?(?:他|ほか|別|それ以外|これ以外)(?:に|の|で)?は?も?(?:何か|なにか|"
    r"どんな)?"
    r"(?:理由|原因|意見|発言|声|候補|話題?|例|もの|やつ|の|結果)?|もっと(?:たくさん)?|もう(?:少し|ちょっと|ちょい)|まだ(?=あ)|続き|つづき|続けて|次|つぎ|"
    r"もっと(?:前|昔|古い)の(?:やつ|話)?|(?:他|ほか)の人(?:は(?:何|なん)て言って[るた]|の(?:意見|声))?|それだけ|"
    r"これだけ|おかわり|(?:show |any |tell me )?more(?: please)?|(?:any(?:thing)?|what) else|"
    rf"(?:any )?others?(?: reasons?)?|next){_ASK}",
    re.IGNORECASE,
)
_NTH = (
    r"(?:(?P<nth>[1-5一二三四五])(?:つ目|つめ|番目?|個目|件目)?|(?P<first>最初)|(?P<last>最後))"
    r"(?:の(?:理由|話題?|件|やつ|発言)?)?"
)
_DETAIL = re.compile(
    rf"{_THEN}?[、 ]?(?:{_NTH}(?:について|って|[をは])?[、 ]?)?(?:もっと|もう(?:少し|ちょっと|ちょい|すこし))?[、 ]?"
    r"(?:(?:詳|くわ)し[くい](?:話|内容)?|詳細|kwsk|本当に?|ほんとに?|(?<=ついて)もっと|具体的に|具体例|(?:例|たと)えば|どういう(?:こと|意味)|というと|深掘り|掘り下げて|前後(?:の(?:会話|文脈|発言))?|"
    r"(?:誰|だれ)(?:が言って(?:い?た|い?る)|の発言)|いつの(?:話|発言)|"
    rf"文脈|ソース|出典|根拠|元の(?:発言|スレ(?:ッド)?)|(?:元の)?(?:(?:投稿|発言)への|(?:投稿|発言)の)?(?:リンク|URL)|"
    rf"(?:more )?details?(?: please)?|elaborate|tell me more){_ASK}",
    re.IGNORECASE,
)
_EVERYWHERE, _EVER = "全(?:部の)?チャンネル|(?:他|ほか)のチャンネル|全体", "全期間|期間(?:指定)?なし|これまで全部"
_SCOPE = re.compile(
    rf"{_THEN}?[、 ]?(?:in |もっと)?(?:(?:{SPAN.pattern}|最近|{_EVERYWHERE}|{_EVER}|\0)(?:の(?:分|話|やつ|中|ほう|"
    r"方|場合)?|"
    r"[とで、 ]|分)*)+"
    r"(?:だけ|のみ|限定|に限ると|に限って|に絞(?:ると|って)|に)?(?:だと|だったら|なら|やと|やったら|で|では|"
    rf"でも)?[、 ]?(?:同じ(?:の|こと|ように|もの)?)?{_ASK}",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    rf"(?P<then>{_THEN})?[、 ]?(?P<subject>[^、はが\0]{{1,24}}?) ?(?:の(?:ほう|方|場合)|について)?"
    r"(?:(?:は|も|だと|なら|だったら|やと)(?:どう(?:なの|ですか|でしょう|かな)?|ある|ない|ありますか)?|"
    r"(?<=[ -~])(?<!\0)$(?(then)|(?!)))",
    re.IGNORECASE,
)
_CORRECTION = re.compile("^(?:いや|いえ|違う|ちがう|そうじゃなくて|それじゃなくて)[、 ]")
_INSTEAD = re.compile(
    "[^、はが\0]{1,24}(?:じゃ|では)なくて、?(?P<subject>[^、はが\0]{1,24}?)の(?:ほう|方|こと|話)(?:です)?"
)
_GUESS = re.compile("(?:かも|で[はも])$")  # 障害では? suggests, and asks nothing
_BARE_WHY = re.compile(rf"(?:{WHY}|why|理由|原因)(?:は|な?の|ですか|でしょう|だろう|だっけ|かな)*", re.IGNORECASE)
_BARE_QUESTION = re.compile(
    r"(?:いつ(?:から|まで|ごろ|頃)?|(?:誰|だれ)(?:が(?:担当|やる|決めた))?|どこ|いくら|(?:結局)?どうなった)"
    r"(?:な?[のん]|です|でした|だっけ|っけ|かな?)*"
)
# 担当は? asks more about the same thing, where デプロイは? asks the same about another.
_ASPECT = re.compile(
    "担当者?|期限|締め?切り?|締め日|納期|時期|日程|日時|場所|予算|料金|費用|金額|値段|価格|対策|対応|解決策|改善[案策]|代替案|代案|"
    "再発防止策?|影響(?:範囲)?|手順|やり方|方法"
)
_OUTCOME = re.compile("結論|結果|その後|進捗|状況|現状|今|いま")
_OPINIONS = re.compile(
    "評判|印象|反応|感想|(?:反対|賛成|みんな)の?(?:意見|声)?|(?:良い|いい|よい|悪い)(?:点|ところ|とこ|意見)|メリット|デメリット|不満"
)

# A sentence that states, or that sets a colleague a deadline.
_REMARK = re.compile(r"(?:(?:[るたねよ]|ない|(?<!お願いし)ます|です|(?<![他か]に)も)|(?:中|まで)に[^?]*)[。! ]*$")


class Step(Enum):
    MORE = auto()
    DETAIL = auto()
    WHY = auto()
    ASK = auto()  # いつまで?, which is a question of its own that lacks only its subject
    SCOPE = auto()
    SUBJECT = auto()


class FollowUp(NamedTuple):
    step: Step
    text: str = ""  # the new scope or subject
    channels: tuple[str, ...] = ()
    nth: int | None = None  # which item to detail, as an index
    is_plain: bool = True  # it can only be a follow-up, as 「経費精算は?」 need not be


def read_follow_up(markup: str) -> FollowUp | None:
    """Quick enough for a listener."""
    if len(markup) > _LONGEST or "<@" in markup or "\0" in markup:
        return None
    sentences = sentences_of(typed_text(_LINK.sub("#\ue000", markup)))
    leads_in = len(sentences) == 2 and (_CORRECTION.match(sentences[0]) or _DETAIL.fullmatch(sentences[0]))
    if len(sentences) != 1 and not leads_in:
        return None
    text = re.sub("#\ue000 ?", "\0", without_pointer(_CORRECTION.sub("", sentences[-1])))
    if detail := _DETAIL.fullmatch(text):
        nth = "12345一二三四五".index(detail["nth"]) % 5 if detail["nth"] else 0 if detail["first"] else None
        return FollowUp(Step.DETAIL, nth=-1 if detail["last"] else nth)
    if _MORE.fullmatch(text):
        return FollowUp(Step.MORE)
    if _BARE_WHY.fullmatch(text):
        return FollowUp(Step.WHY)
    if _BARE_QUESTION.fullmatch(text):
        return FollowUp(Step.ASK)
    if len(text) < _LONGEST_SCOPE and not text.startswith("最近どう") and _SCOPE.fullmatch(text):
        is_plain = bool(re.search(f"^{_THEN}|だと|なら|たら|やと|絞|限", text))
        return FollowUp(Step.SCOPE, text, tuple(dict.fromkeys(CHANNEL.findall(markup))), is_plain=is_plain)
    if instead := _INSTEAD.fullmatch(text):
        return FollowUp(Step.SUBJECT, masked(instead["subject"]))
    if (other := _SUBJECT.fullmatch(text)) and not _GUESS.search(text):
        return FollowUp(Step.SUBJECT, masked(other["subject"]).strip("「」 "), is_plain=bool(other["then"]))
    return None


def subject_of(command: ScopedCommand) -> str:
    """Without what was asked of it: 展示会って誰が担当 is about 展示会."""
    named = command.object if isinstance(command, QuestionCommand | ImpressionsCommand | SearchCommand) else ""
    return re.sub(f" (?:{_ASPECT.pattern})$", "", named)


def asks_of_an_aspect(command: Command, typed: str) -> TypeGuard[SearchCommand]:
    """解決策は出てる? does. A bare keyword is a search of its own."""
    return isinstance(command, SearchCommand) and bool(_ASPECT.fullmatch(command.object)) and command.object != typed


def rescoped(earlier: ScopedCommand, follow_up: FollowUp, today: date, zone: tzinfo) -> ScopedCommand:
    """Raises ParseError."""
    text = follow_up.text.replace("最近", "1週間")
    period = span_in(text, today, zone, type(earlier)) or (ALWAYS if re.search(_EVER, text) else earlier.period)
    channels = follow_up.channels or (() if re.search(_EVERYWHERE, text) else earlier.channels)
    if isinstance(earlier, NowCommand) and period != ALWAYS:
        return DigestCommand(channels=channels, period=period)
    if isinstance(earlier, PlaceCommand):
        earlier = replace(earlier, thread="")
    return replace(earlier, channels=channels, period=period)


def about_another(earlier: ScopedCommand, follow_up: FollowUp) -> ScopedCommand | None:
    """None if it is a question of its own, as 経費精算の締め日は? is."""
    channels, period, before, subject = earlier.channels, earlier.period, subject_of(earlier), follow_up.text
    if before and _OPINIONS.fullmatch(subject):
        return ImpressionsCommand(object=before, channels=channels, period=period)
    if before and (_ASPECT.fullmatch(subject) or _OUTCOME.fullmatch(subject)):
        detail = subject if _ASPECT.fullmatch(subject) else ""
        return SearchCommand(object=before, detail=detail, sought=sought_in(subject), channels=channels, period=period)
    if before and follow_up.is_plain and not keywords(subject) and re.search(r"\d", subject):  # じゃあ10%以下なら?
        return SearchCommand(object=before, detail=subject, channels=channels, period=period)
    is_own = _ASPECT.search(subject) or _OPINIONS.search(subject) or asks_for_news(subject) or asks_for_help(subject)
    if is_own or not keywords(subject) or (not follow_up.is_plain and keywords(subject) != subject.partition("の")[0]):
        return None
    if isinstance(earlier, QuestionCommand) and earlier.impression:
        return WhyCommand(object=subject, impression=earlier.impression, channels=channels, period=period)
    if isinstance(earlier, ImpressionsCommand | SearchCommand):
        return replace(earlier, object=subject)
    if isinstance(earlier, FlowCommand) and earlier.terms:
        return replace(earlier, terms=(subject,))
    if isinstance(earlier, PlaceCommand):
        return SearchCommand(object=subject)
    return SearchCommand(object=subject, channels=channels, period=period)


def overheard_request(markup: str) -> FollowUp | None:
    """A remark to a colleague can have a follow-up's words, but it states where a request asks.

    >>> [bool(overheard_request(text)) for text in ("他には", "じゃあ今日は?", "じゃあ今日やってみる", "あと交通費も")]
    [True, True, False, False]
    """
    if not (follow_up := read_follow_up(markup)):
        return None
    text = typed_text(markup)
    if follow_up.step is Step.SUBJECT and not follow_up.is_plain:
        return follow_up if text.endswith("?") else None
    return None if _REMARK.search(text) else follow_up
