"""A request as it was typed, made plain and cut into sentences. Slack and the terminal both read through here.

Nothing here calls MeCab, so Slack's listeners may use it too.
"""

import re
import unicodedata

from engine.text.analysis import without_emoji

WHY = (
    r"(?:(?<!なぜ)なぜ(?!なぜ)|ナゼ|何故|(?:なん|何)で(?!も|す[かよね]|しょう|したっけ)|どうして(?!も)|"
    r"なにゆえ|(?:何|なん)のため[に]?|どういう(?:経緯|理由|わけ|意図)で?)"
)
_RESPELLINGS = {
    r"なんです(?=が|け[どれ]|[。!]|$)": "です",  # no why
    r"(?<![ぁ-ん一-龠])なして|(?<![ぁ-ん])(?:なぜに|なぜゆえ|なんでまた)|ナンデ": "なんで",
    r"(?i)\bhow come\b": "why",
    r"なんで(?:やねん|やろ[うか]?|なん(?:やろ|だろ)?|や|じゃ|だろ|っすか)(?=[?!。 ]|$)": "なんで",
    r"(?<=[ぁ-ん])ん(?:やろ[うか]?|や(?:っけ|ったっけ)?|っ?すか(?:ね)?|だろ|じゃろ|かいな)(?=[?!。 ]|$)": "の",
    r"(?<=[いるた])(?:ねん|と(?=\?))": "の",
    r"(?:なん)?(?:やねん|やろか?|っすかね?)(?=[?!。 ]|$)|(?<=[一-龠ァ-ー])なん(?=[?!。 ]|$)": "なの",
    "(?:の|って|は)[、 ]?(?:何|なに|どこ)が(?:そんなに?)?"
    "(?=面倒|めんど|いい|良い|よい|悪い|ダメ|だめ|不便|便利|難し|大変|つら|嫌|人気)": "はなぜ",
    "(?<=ありがと)[ー〜~]+": "、",
    "どない|どげん|どぎゃん": "どう",
    "思と[るん]|思っと[るん]|おもって[るん]|思てる|思ってん": "思ってる",
    "めんどい|めんどくさい|めんどくせ[えー]?|メンドい": "面倒",
    r"(?<=[ぁ-ん])[ー〜~]*[笑草](?=[!。]|$)": "",
    r"(?<=[ぁ-ん])[ー〜~]+(?=[?!。、 ]|$)|\((?:笑|汗|泣)\)|(?<=[ぁ-ん])w+(?![a-z])|m\(_ ?_\)m|\([^()\w]{2,}\)": "",
}
_POLITE = r"(?:ございま(?:す|した)|です|でした|します|しました|いたします|致します|ね|な|よ|っす|やで|さん|君|naze)*"
_SMALL_TALK_WORDS = {
    "thanks": (
        r"(?:どうも|いつも|本当に|ほんと|めっちゃ|とても|すごく|大変)*(?:(?:教えて|調べて)(?:くれて|いただき))?"
        r"(?:ありがと[うー]?|有難う|有り難う|あり(?:がたい)?(?=$)|あざ[まーっ]*す|サンキュー?|さんきゅ|おおきに|感謝|どうも|"
        r"助か(?:る|った|り(?:ます|ました))|たすか(?:る|った|り(?:ます|ました))|参考にな(?:る|った|り(?:ます|ました))|"
        r"(?:すご|凄|かしこ|賢|えら|偉)い|さすが|いいね|ナイス|素晴らしい|最高|便利だ?(?=[ねで]|$)|"
        r"thanks?(?: you)?(?: (?:so|very) much| a lot)?|thx|ty|great|nice|good job|cool)"
    ),
    "missed": (
        r"(?:いや|うーん)?[、 ]?(?:(?:さっきの|今の|[こそ]の)(?:答え|回答|結果)?[はが、 ]?)?"
        r"(?:ちょっと|なんか|全然|それ|それは)*(?:違う|ちがう|違い?ます|ちゃう|"
        r"そうじゃな(?:い|くて)|"
        r"(?:それ|そういうこと)じゃない|的外れ|答えになって(?:い?ない|い?ません)|"
        r"役に立たない|使えない|つかえない|微妙|間違って(?:る|います|ます)|関係ない|wrong)"
    ),
    "greeting": (
        r"おはよ[うー]?|おは|こんにち[はわ]|こんばん[はわ]|はじめまして|初めまして|お(?:疲|つか)れ(?:様|さま)?|おつ(?:かれ)?|"
        r"お世話にな(?:ります|って(?:おり|い)?ます)|(?:(?:これから|今後とも|今日も|どうぞ))?(?:よろしく|宜しく)(?:お(?:願|ねが)い)?|"
        r"やあ|やっほー?|ハロー|もしもし|おー*い|まいど|元気|げんき|いる|います(?:か)?|起きてる|生きてる|テスト(?=です)|てすと|"
        r"hi(?: there)?|hello|hey|yo|good (?:morning|afternoon|evening)|test|ping"
    ),
    "assent": (
        r"了解|りょうかい|りょ|承知|(?:わ|分)か(?:った|りました)|なるほど|なる|そう(?:なんだ|なの|か|ですか|だ)|そっか|たしかに|確かに|"
        r"へ[えぇー]*|ふ[うー]?ん|ふむ|ほう|はい|うん|おけ|オッケー|大丈夫|もう(?:いい|大丈夫)|(?:なん|何)でもない|(?:ごめん)?間違え(?:た|ました)|おやすみ(?:なさい)?|"
        r"(?:まじ|マジ)(?:か|で)?|うそ|やっぱり?|残念|びっくり|それな|だよね|ですよね|あらら?|おお|うわ[あぁ]?|知らな(?:かった|んだ)|"
        r"また(?:ね|明日)|バイバイ|ok(?:ay)?|got it|i see|bye|never ?mind|w+|草|笑"
    ),
}
_SMALL_TALK = {kind: re.compile(f"(?:{words}){_POLITE}", re.IGNORECASE) for kind, words in _SMALL_TALK_WORDS.items()}
_NAME = r"@?(?:naze|ナゼ|なぜ(?=さん|くん|ちゃん))(?:さん|くん|君|ちゃん|先生)?"
_FILLER = re.compile(
    rf"{_NAME}|(?:お忙しい(?:ところ|中)|突然|急に|何度も|度々|たびたび|夜分に?|横から|(?:初歩|基本)的な質問で|今さらで?|今更で?)?"
    r"(?:すみません|すいません|ごめん(?:なさい|ね)?|失礼(?:し|いたし)ます|恐れ入ります|恐縮です|申し訳(?:ない|ありません|ございません))|"
    r"(?:ちょっと|ひとつ|一つ|一点|1点|素朴な)?(?:質問|疑問|相談|確認)(?:です|なの|があります|させてください|いい(?:ですか)?)|"
    r"(?:ちょっと)?(?:聞き|お聞きし|伺い|お伺いし|教えてほし|教えて欲し)た?いの?ん?(?:です|だ)?|お手数です|"
    r"(?:もし|どなたか|誰か)?(?:ご存[知じ]|知って|分か|わか)[ぁ-ん方人]*(?:たら|れば)[、 ]?(?:教えて|"
    r"ご教示)[ぁ-ん下頂幸助]*|"
    r"お(?:願|ねが)い(?:します|いたします|致します)?|頼む|あの|えっと|えーと|ね[えぇ]?(?:ね[えぇ]?)?|なあ|あ|え|お|うーん|ちょっと|"
    r"ところで|そういえば|ちなみに|あと|please|pls|sorry|excuse me|btw",
    re.IGNORECASE,
)
_CALL = re.compile(rf"^(?:(?:hey|hi|hello) )?{_NAME}(?:[、,: ]+|(?<=[ん君生])(?![はがのっ]))", re.IGNORECASE)
# A clause that ends in けど or ですが only leads up to the request.
_BREAK = re.compile(
    r"(?<=[ぁ-ん])[。?!]+(?![^「]*」)|"
    r"[。?!]+(?![^「]*」)(?![0-9A-Za-z]|(?<=[A-Za-z]!)[はがのを])|(?<=[a-z]{2})\.(?: |$)|…+|\.{3,}"
    r"|(?:(?<=です)|(?<=ます)|(?<=ません)|(?<=した))(?:が(?=[、, ])|けれ?ども?)|(?<=です)が|な?ん[だや]けど|"
    r"(?<=[るたい])ので[、,]"
    r"|(?:(?<=[るたいなだ]理由)|(?<=[るたいなだの]原因))[、,]"
    r"|(?<=の)か[、, ]*(?=ご存[知じ]|(?:もし|どなたか|誰か|理由を?)?(?:知って|分か|わか|教えて|ご教示|気になっ))"
)
_WHOLE_WHY = re.compile(rf"{WHY}(?:(?!のか)[^。?!])+[のん](?:です|でしょう|だろう)?か?(?=[。?!]|$)")


def normalised(text: str) -> str:
    """Without emoji and laughter, and with dialect and slips of the finger in their usual spelling."""
    text = without_emoji(unicodedata.normalize("NFKC", text))
    text = "".join(c for c in text if c.isascii() or unicodedata.category(c) not in ("So", "Sk", "Mn", "Cf"))
    for pattern, usual in _RESPELLINGS.items():
        text = re.sub(pattern, usual, text, flags=re.MULTILINE)
    lines = (" ".join(line.split()) for line in text.splitlines())
    return re.sub(r"(?<=[。?!、])。", "", "。".join(filter(None, lines))).strip(" 、,:")


def sentences_of(text: str) -> list[str]:
    """Those that say something, without the greetings and apologies at their start."""
    sentences = []
    for sentence in _split(text):
        parts = re.split("(?<=[、, ])", _CALL.sub("", sentence.strip()))
        while parts and (_says_nothing("".join(parts)) or _says_nothing(parts[0])):
            parts = [] if _says_nothing("".join(parts)) else parts[1:]
        while len(parts) > 1 and _FILLER.fullmatch(parts[-1].strip(" 、,")):
            parts.pop()
        if rest := "".join(parts).strip(" 、,:"):
            sentences.append(rest)
    return sentences


def small_talk_in(text: str) -> str | None:
    """The kind of a message that has no sentences. Thanks come before a greeting."""
    sentences = [_CALL.sub("", sentence.strip()) for sentence in _split(text)]
    parts = [*sentences, *(part for sentence in sentences for part in re.split("[、, ]", sentence))]
    return next((kind for kind, pattern in _SMALL_TALK.items() if any(map(pattern.fullmatch, parts))), None)


def _split(text: str) -> list[str]:
    """A けど inside なぜ…の belongs to the question, and does not lead up to it."""
    questions = [found.span() for found in _WHOLE_WHY.finditer(text)]
    breaks = (found.span() for found in _BREAK.finditer(text))
    edges = [0, *(at for span in breaks if not any(a < span[0] < b for a, b in questions) for at in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _says_nothing(part: str) -> bool:
    part = part.strip(" 、,")
    return not part or any(pattern.fullmatch(part) for pattern in (_FILLER, *_SMALL_TALK.values()))
