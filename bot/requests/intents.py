"""Requests in a member's own words, which name no command: for help, for news, for opinions, or for anything."""

import re

from bot.requests.anaphora import without_pointer
from bot.requests.keywords import is_errand, keywords
from bot.requests.periods import SPAN
from bot.requests.types import Remark
from engine.discussions.key_terms import HONORIFICS

_SELF = r"(?:naze|あなた|きみ|君|お前|おまえ|あんた|この ?(?:ボット|bot|アプリ|子))(?:さん|くん)?"
_HELP = re.compile(
    rf"(?:{_SELF}(?:って|[はのにがで]|には)?[、 ]?)?(?:これ(?:って|は)?[、 ]?)?"
    r"(?:[ヘへ][ルる][プぷブ]|h[el]{2}p(?: me)?|-*h(?:elp)?|usage|commands?|使い ?[方かた]+|つかいかた|使用方法|"
    r"操作方法|"
    r"コマンド(?:一覧)?|機能(?:一覧|紹介)?|(?:助|たす)けて|自己紹介|できること|出来ること|何者|なにもの|(?:誰|だれ|何|なに)(?=(?:ですか|なの|これ)?$)|"
    r"(?:何|なに|なん|どんな(?:こと|の|質問|機能)|どういうこと)[がをか]?(?:でき|出来|してくれ|する|聞け|聞いたら|答え|ある(?=の|ん)).*|"
    r"どう(?:やって|いうふうに|いう風に)?(?:使|つか|聞|質問).*|"
    r"what (?:can|do) you do|who are you|what are you|how (?:do i|to) use(?: you| this| it| naze)?|"
    r"how does (?:this|it|naze) work)"
    r"(?P<rest>.*)",
    re.IGNORECASE,
)
_PRIVACY = re.compile(
    r"(?:DM|ダイレクトメッセージ|プライベート|非公開|鍵|この(?:質問|会話|やり取り)|質問(?:した)?(?:内容|こと)|聞いた(?:こと|内容)).{0,20}"
    r"(?:検索され|対象|"
    r"読んで|読める|読まれ|見て[るいま]|見え|見られ|みえ|保存|記録|バレ|ばれ|漏れ)"
    r"|(?:外部|社外|データ.?外|AI|LLM)(?:のAI)?に.{0,8}(?:送|学習)(?:られ|信され|され|って[るいな])",
    re.IGNORECASE,
)
_ERASURE = re.compile(
    "(?:私|わたし|僕|俺|自分)の(?:発言|投稿|データ|メッセージ).{0,6}(?:消|削除|忘れ|使わないで|引用しないで)"
    "|(?:消|削除)した(?:発言|投稿|メッセージ).{0,4}(?:引用|残|使わ|出)"
)
_NATURE = re.compile(
    rf"^{_SELF}(?:って|は|の中身)[、 ]?.{{0,12}}(?:GPT|AI|LLM|人間|ロボット|仕組み|動いて|どこまで|何を[見読]|どう思)",
    re.IGNORECASE,
)
_ERRAND = re.compile(
    r"(?:短くし|書い|語で答え|(?:文[面章]?|案|資料|ジョーク|俳句|詩)を?(?:考え|言っ))て"
    r"(?:おいて|みて)?(?:ください|くれる|くれない|もらえ(?:る|ますか)|ほしい|よ)?$"
    r"|^(?:要するに|要は|つまり|(?:一言|ひとこと)で(?:[い言]うと)?|(?:もっと|もう少し)?(?:短く|簡潔に|手短に|やさしく|英語で))$"
)
_CHART = re.compile(
    "(?:図|グラフ|チャート|縦軸|横軸|この[線色帯]).{0,8}(?:見方|読み方|意味|どう(?:やって)?[見読]|(?:って|は)(?:何|なに))"
)
_EVERYONE = r"(?:みんな|みなさん|皆さん|皆|社内|チーム|メンバー|社員|周り|現場)(?:から|で|的に|として)?[はがの]?[、 ]?"
_OPINION = (
    r"(?:印象|イメージ|評判|評価|感想|反応|意見|口コミ|本音|賛否|受け止め|使い心地|使用感|(?:不満|要望)(?:点|の声)?|"
    r"(?:良い|いい|よい|悪い)(?:点|ところ|とこ)|メリット|デメリット|長所|短所|(?<=の)声)"
)
_IMPRESSIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:印象|評判) (?P<object>.+)",
        r"(?P<object>.+?)(?:に|への|に対する)(?:賛成|反対)の?(?:意見|声).{0,20}",
        rf"(?:{_EVERYONE})?(?P<object>.*?)(?:について|に関して|のこと|に対して|って|"
        rf"[はを])?[はを]?[、, ]*(?:{_EVERYONE})?"
        r"(?:実際|正直|ぶっちゃけ)?[、 ]?(?:(?:どう|どんな(?:ふう|風)に|どのように)(?:思|おも|感じ|考え|評価|"
        r"言われ|言って|見て|受け止め)|"
        r"(?:なんて|何て|何と|なんと)(?:言われ|言って)|好評|不評|(?:満足|賛成|反対)(?:して|され|なの|が多)|"
        r"(?:(?<=みんな)|(?<=みんなは))(?:好き|嫌い|気に入)|人気(?:ある|あります|なの|です|$)).{0,14}",
        rf"(?:{_EVERYONE})?(?P<object>.*?) ?(?:、|についての?|に対する|に関する|への|って|[のは]|(?<=[^ぁ-ん])(?=評判|"
        rf"印象)|^)[、, ]*(?:{_EVERYONE})?"
        rf"(?:実際|正直|ぶっちゃけ)?[、 ]?(?:どんな|どういう)?{_OPINION}(?P<rest>.*)",
        r"(?P<object>.+?) ?(?:って|は|、|(?<=[A-Za-zァ-ー]))[、 ]?(?:実際|正直|ぶっちゃけ)?[、 ]?"
        r"(?:どう(?:なの|ですか|よ|かな|なん.{0,5}|だった|でした.?)?)",
        r"(?:what|how) (?:do|does|did) (?:people|everyone|we|the team|you|folks) (?:think|feel|say)(?: (?:about|"
        r"of) (?P<object>.+))?",
        r"(?:any )?(?:opinions?|thoughts|impressions?|feedback) (?:on|of|about) (?P<object>.+)",
    )
]
_NEWS = re.compile(
    r"(?:何|なに|なん)(?:か|が|を|の)?.{0,10}?(?:あった|あり(?:ました|ます)|ある|起き|起こ|決ま|きま|決め|話|盛り上が|進ん|変わ|動き)|"
    r"どんな(?:話|こと|感じ|議論)|決ま(?:った|り)(?:こと|事)|決定事項|出来事|できごと|ニュース|トピック|ハイライト|近況|様子|動き|"
    r"盛り上がった(?:の|こと)|話題|キャッチアップ|追いつ|見逃|見落と|アップデート|振り返|ふりかえ|おさらい|変わったこと|(?:大事|重要)な|(?:最近|週|月|日)は?どう|"
    r"what(?:'s| is| has| was| were)? (?:new|up|happen|going on|decided|discussed)|what did (?:i miss|"
    r"we (?:decide|discuss))|catch (?:me )?up|any(?:thing)? (?:new|update)",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"まとめ|要約|サマリー?|要点|概要|論点|整理して|[3三]行で|今北産業|summar(?:y|i[sz]e)|recap|tl;?dr", re.IGNORECASE
)
_FLOW = re.compile(r"流れ|ながれ|移り変わり|推移|変遷|グラフ化?|図|可視化|\bflow\b|\bchart\b", re.IGNORECASE)
_BY_SOMEONE = re.compile(
    rf"(?P<author>@[UW][0-9A-Z]+(?= ?(?:{HONORIFICS})?[はがのっ ])|[^、, のはが]{{1,12}}?(?={HONORIFICS}))"
    rf" ?(?:{HONORIFICS})? ?(?:は|が|って)[、 ]?(?P<about>.+?)(?:について|に関して|の件で?|のことを?)[はもを]?[、 ]?"
    r"(?:何|なん|なに|どう|どんな).*(?:言|書|話|思|コメント).*"
)
_STORY_SO_FAR = re.compile(
    r"(?:.*(?:ので|から)[、 ]?)?(?:[こそ][これ]までの|今までの|(?:この|↑の?|上の)(?:スレ(?:ッド)?|件|話)[の、])?"
    r"(?:経緯|いきさつ|背景)(?![がの]).*"
)
_SHIFT = re.compile(
    r"(?:いつの間に|いつから|どこ(?:から|で)|いつ)[、 ]?(?P<term>.*?)の?話題?[にが](?:なっ|変わっ|それ|逸れ|移っ).*"
)
OUTCOME = re.compile("どう(?:なっ|決ま)|結論|結局|何の話|なんの話|追えな|まとめ|要約")
THIS_TALK = re.compile(r"この(?:スレ|会話|議論|やり[取と]り)|ここまで|^スレ|this thread", re.IGNORECASE)
_NEWS_WORDS = re.compile(
    r"(?:この|全)?チャンネル|社内|会社|チーム|全体|一番|(?:主|おも|大き|大事|重要|簡単|新し|面白|おもしろ)[なにいく]|ざっくり|ざっと|手短に?|"
    r"休(?:み|暇|んで)(?:明け|中)?|[有産育]休|有給|連休|出張|不在|留守|いな(?:い|かった)|復帰|知って?お[くい]|べき|"
    r"(?:決ま|きま|決め|盛り上が|起き|起こ|進ん|変わ|追いつ|見逃|見落と|振り返|ふりかえ)[ぁ-ん]*|決定事項|決定|出来事|できごと|ニュース|トピックス?|"
    r"ハイライト|近況|様子|動き|キャッチアップ|アップデート|おさらい|サマリー?|要点|概要|論点|リスト|一覧|箇条書き|長[いくす][ぁ-ん]*|[読追][めえ]な|GW|お盆|年末年始|ちょうだい|整理|[3三]行|"
    r"\b(?:new|happen\w*|going|decided?|miss(?:ed)?|catch|updates?|summar\w+|recap|tl;?dr|channel|while|away|recently|important)\b",
    re.IGNORECASE,
)


def asks_for_help(text: str) -> bool:
    found = _HELP.fullmatch(text)
    return bool(found and not keywords(found["rest"]))


def about_naze(text: str) -> Remark | None:
    """What it reads, what it is, and what it cannot do."""
    kinds = {Remark.PRIVACY: _PRIVACY, Remark.ERASURE: _ERASURE, Remark.NATURE: _NATURE, Remark.CHART: _CHART}
    return next((remark for remark, pattern in kinds.items() if pattern.search(text)), None)


def asks_for_an_errand(text: str) -> bool:
    return bool(_ERRAND.search(text)) or is_errand(text)


def asks_to_sum_up(text: str) -> bool:
    """With no subject of its own, though it may say why it asks: 長くて読めん、要点だけ."""
    found = re.search(f"{_SUMMARY.pattern}|決まったこと|決定事項|宿題|TODO|次のアクション", text, re.IGNORECASE)
    return bool(found and not keywords(_NEWS_WORDS.sub(" ", re.split("[、 ]|ので|から", text[: found.start()])[-1])))


def asks_for_flow(text: str) -> bool:
    """With no subject: 承認の流れ is something to search for."""
    return bool(_FLOW.search(text)) and not keywords(_NEWS_WORDS.sub(" ", _FLOW.sub(" ", SPAN.sub(" ", text))))


def asks_of_this_thread(text: str) -> tuple[str, ...] | None:
    """The terms to plot, if it asks how the talk got here: 経緯を教えて, いつから予算の話になったの."""
    if shift := _SHIFT.fullmatch(text):
        return tuple(keywords(shift["term"]).split())
    return () if _STORY_SO_FAR.fullmatch(text) or re.search("脱線|話が(?:それ|逸れ|変わ)", text) else None


def said_by(text: str) -> tuple[str, str] | None:
    """Who, and of what: 佐藤さんは展示会について何て言ってた."""
    found = _BY_SOMEONE.fullmatch(text)
    return (found["author"], about) if found and (about := keywords(found["about"])) else None


def asks_for_news(text: str) -> bool:
    """What happened, with no subject: 先週何が決まった, 休み中のまとめ."""
    is_asked = _NEWS.search(text) or _SUMMARY.search(text)
    return bool(is_asked) and not keywords(_NEWS_WORDS.sub(" ", SPAN.sub(" ", text)))


def object_of_opinions(text: str) -> str | None:
    """None if it asks for no opinions; empty if it does not say of what."""
    for pattern in _IMPRESSIONS:
        found = pattern.fullmatch(text)
        if found and not keywords(re.sub(f"{_OPINION}|悪い|多い|実際", " ", found.groupdict().get("rest") or "")):
            named = without_pointer(
                re.sub(r"^(?:正直|ぶっちゃけ|実際|結局|最近|the )[、 ]?", "", found["object"] or "")
            )
            named = re.sub("(?:の件|のこと|について|って|[はを]|(?<=[^ぁ-ん])に)$", "", named.strip(" 、,")).strip(
                "「」『』 、,"
            )
            if re.search(f"(?:{HONORIFICS})[はがも]?$|どっち|どちら|どれが|何が", named):
                return None  # 田中さんはどう思ってる asks what one person said, and どっちが不評 of no one thing
            return named if keywords(named) or re.fullmatch("[ぁ-んー]{3,}", named) else ""
    return None
