"""The values that a label such as パスワード gives. They need not look like secrets."""

import re
from collections.abc import Iterator
from itertools import takewhile

from engine.text.analysis import words_of
from engine.text.sentences import URL, Span
from engine.text.words import Pos, spell

_JOINT = (
    r"""(?:\([^()\n]{1,20}\)|[\s\u202a"'`*「」『』【】“”()\]>:=→⇒…・、|はをがも]|->|- |is """
    r"|って|なら|初期値|こちら|これ|以下|です|いま|今|現在|まだ|ずっと){1,12}"
)
_EDGE = r"[!#-&*+\--9?-Z^_a-z]"
_INNER = r"""(?:[!#-&(-;=?-_a-~]|<(?![/@#]|http)|(?<=\w)[>'"](?=[0-9A-Za-z]))"""  # but no tag, link or closing quote
_VALUE = rf"\d{{3,4}}(?: \d{{3,4}}){{1,4}}(?![!-~])|[〇零一二三四五六七八九]{{3,20}}|{_EDGE}{_INNER}{{1,198}}{_EDGE}=*"
_NEXT_VALUE = re.compile(rf"(?P<joint>{_JOINT})(?P<value>{_VALUE})")
_NEXT_PHRASE = re.compile(  # in quotation marks, between spaces, or in kana
    r"""(?:.{0,30}?新し[^\s。は]{1,4}(?=は))?"""
    r"""(?:["』」】]?[はを:=→】 ]{1,4}?\s?[`「『"]((?<=[「『])[^」』\n]{2,99}|(?<=[`"])[^`"\n]{2,99})[`」』"]"""
    r"|[は:=→】]\s{1,3}([ぁ-ー一-龥\d]{2,20})(?= )"
    r"|[は:=→】]\s{0,3}(?P<kana>[ぁ-ー]{2,20}\d{0,8}))"
)
_WORD = re.compile(rf"{URL}|(?P<value>{_VALUE})")
_CELLS = {rule: re.compile(rf"(?:^|{re.escape(rule)}) *((?: *[^{rule} \r`])*)", re.MULTILINE) for rule in "|\t,/"}
_CELLS[" "] = re.compile(r"([^\s`]+)")
_REACH = 200  # characters after a password's label, or after the last value that it led to
_NEAR = 30  # the same for a key
_GIVES = re.compile(r"[はをがも:=→⇒「】\]>|\t]|って|is |(?:[^ -~]|PW)\s+$")
_NAMES_IT = re.compile(r"[\s`」]{0,2}(?:が|という|って|←|\()[^\s。、]{0,10}")
_SETTING = re.compile("(?i:secret|api_?key|(?<=_)token)|(?<=_)KEY|TOKEN")
_PROSE = re.compile(r"""^[\t#$]|^ *[-*・•]|[ぁ-ん]{3}|[はをが。:=;{}."]""")
_PLAIN = re.compile(r"[\w!#$%&*+/=?@^-]{4,}")
_NUMBER = re.compile(r"(?:[A-Z]+-)?[\d ]+")
_NAMING = (Pos.NOUN, Pos.PROPER, Pos.PERSON, Pos.NUMBER, Pos.SUFFIX)
_OPENS = re.compile(r"""(?:[はを:→⇒、。]|(?<!の)で|\n[-・•*]|[^ -~\n]\n+|\bis| /)[ \t\u3000`*「『]*\Z""")
# What shows that a word is no value. An ending that is not listed leaves it masked, so a gap here leaks nothing.
_USED_AS = re.compile(
    r"""[ \t\u3000`"'」』”]*+(?:(?P<place>(?:の[^\s、。]{1,10}?|経由|上|内)?(?:に|へ|から|を|(?P<means>で))[はも]?"""
    r"(?:貼|送|書|載|置|残|届|見|聞|伝え|まとめ|あ[りるっ]|入って|保[存管]|管理|共有|記[載録]|取得|参照|確認|連絡|通知"
    r"|生成|発行|ハッシュ|(?:変更|再?設定)でき))|(?P<verb>す[るれべ]|し[たてまな]|さ[れせ]|化)"
    r"|(?P<latin>[A-Za-z\d\[=/+]|\((?![^\x00-~]))|(?P<subject>[はがもやァ-ー一-龥]|の(?!まま|はず)|まで))"
)
_NO_SECRET = re.compile(
    r"https?:.*|1password\d*|bitwarden|keepass\w*|lastpass|string|text|str|none|null|true|false|required|\d{1,2}:\d\d"
    r"|slack|teams|notion|google|chrome|github|vault|sms|bcrypt"
    r"|--.*|\$(?-i:[A-Z_]+|[a-z_]+)|\$[{(].*|%\w+%|[*x.●-]+|.*\.env\b.*|[~.]*/.*/.*|@(?-i:[UW][0-9A-Z]{8,})"
    r"|(?:sha|aes|rsa|base|oauth|argon|pbkdf|wpa|fido|windows|iphone|ios|android|office|microsoft|ed|utf)-?[\d.]+\w{0,2}"
    r"|(?:(?:19|20)\d\d[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?/\d\d?)(?:\(.*)?|メール|デフォルト|ランダム|なし|必須|不要|別途",
    re.IGNORECASE,
)
_PATH_OR_ADDRESS = re.compile(
    r"^[~./#]|^\w:\\|\.[a-z]\w{0,3}$|^[^A-Z]*/[^A-Z]*/|^v?\d+(?:\.\d+)+$|::|^\d+\.\d+[a-z]*$|\d:\d\d|-\d+\.[\d.]+$"
    r"|^(?:bin|build|config|dist|lib|src|tmp)$"
)
_QUANTITY = re.compile(  # The 日 of 日曜 and the 人 of 人事 count nothing.
    r"\d{1,4} ?(?:文字|桁|バイト|ビット|[件円])"
    r"|(?:\d{1,4}[年個回人名]|\d{1,3}[日時分秒])(?:[以間後前毎目程分度]|(?![一-龥]))"
)


def values_of(labels: list[re.Match[str]], text: str) -> list[Span]:
    """`labels` are all the matches in the text of one pattern, with the groups `password` and `short`."""
    named = (*_next_to(labels, text), *_within_reach(labels, text), *_in_columns(labels[0].re, text))
    return [span for span in named if not _NO_SECRET.fullmatch(text, *span) and not _QUANTITY.match(text, span[0])]


def _next_to(labels: list[re.Match[str]], text: str) -> Iterator[Span]:
    """What a label gives as its value may be any word, and need not look like a secret."""
    for label in labels:
        if match := _NEXT_VALUE.match(text, label.end()):
            value, joint = match["value"], match["joint"]
            use = _use_of(text, *match.span("value"))
            is_assigned = re.search("[は:=→⇒】]", joint) and text[match.end() : match.end() + 1].isspace()
            is_stated = use in (None, "subject") or (use == "latin" and is_assigned)
            is_given = is_stated and "::" not in joint and _GIVES.search(label[0] + joint)
            is_setting = re.search("[:=]", joint) and _SETTING.search(text, label.start(), label.end())
            is_path = _PATH_OR_ADDRESS.search(value)
            # An everyday word, such as パス or token, gives a value only where the sentence does no more with it.
            is_short = label["short"] and not is_path and "/" not in value and not set(joint) & {"を", "も"}
            is_bare = use != "subject" and not text.startswith(":", match.end())
            is_likely = _is_mixed(value) and (
                label["password"] or (len(value) >= (4 if label["short"] else 8) and not is_path)
            )
            if is_likely or (is_given and (label["password"] or (is_bare and (is_short or is_setting)))):
                yield match.span("value")
        if label["password"] and (match := _NEXT_PHRASE.match(text, label.end())):
            start, end = match.span(match.lastindex or 0)
            if match["kana"]:
                end = start + len(_leading_noun(match["kana"]))
            use = _use_of(text, start, end)
            if end - start > 1 and (not use or (not match["kana"] and (use == "subject" or text[start:end].isascii()))):
                yield start, end


def _leading_noun(kana: str) -> str:
    """The ひまわり of ひまわりでよろしく. There is none in いらないです."""
    ends = (Pos.PARTICLE, Pos.AUXILIARY, Pos.FINAL)
    words = tuple(takewhile(lambda word: word.pos not in ends or word.surface == "の", words_of(kana)))
    return spell(words) if words and words[-1].pos in _NAMING else ""


def _use_of(text: str, start: int, end: int) -> str | None:
    """How the sentence goes on to use a word, as a group of `_USED_AS`; or None if it only states the word."""
    use = _USED_AS.match(text, end)
    if not use or (use["means"] and text[start].islower()):  # Unlike Boxで共有, himawariで共有 names no place.
        return None
    return use.lastgroup


def _within_reach(labels: list[re.Match[str]], text: str) -> Iterator[Span]:
    """People put anything between a label and its value, and may list many values under one label."""
    ahead, passwords_end, keys_end = labels[::-1], -1, -1
    for word in _WORD.finditer(text):
        value, (start, end), is_label = word["value"], word.span(), False
        while ahead and ahead[-1].start() < end:
            label = ahead.pop()
            is_label |= label.end() > start and (label.end() >= end or text[label.end()] in ":=>")
            if label["password"] and (value or label.start() < start):  # not a part of an address
                passwords_end = label.end() + _REACH
            keys_end = label.end() + _NEAR
        is_named_next = ahead and ahead[-1]["password"] and _NAMES_IT.fullmatch(text, end, ahead[-1].start())
        if not value or is_label or _PATH_OR_ADDRESS.search(value):
            continue
        is_stated = is_named_next or not _use_of(text, start, end)
        is_opened = is_named_next or _OPENS.search(text, max(0, start - 8), start)
        is_given = is_stated and is_opened and _PLAIN.fullmatch(value) and not text.startswith(":", end)
        is_likely = _is_mixed(value) and (
            len(value) >= 4 and is_stated if _NUMBER.fullmatch(value) else len(value) >= 6
        )
        if (start <= passwords_end or is_named_next) and (is_given or is_likely):
            passwords_end = end + _REACH
            yield start, end
        elif start <= keys_end and len(value) >= 20 and _PLAIN.fullmatch(value) and is_likely:
            keys_end = end + _NEAR
            yield start, end


def _in_columns(naming: re.Pattern[str], text: str) -> Iterator[Span]:
    """The cells under a table's heading that names a password."""
    rule, columns, width = " ", list[int](), 0
    for line in re.finditer("^.*", text, re.MULTILINE):
        if columns and len(cells := list(_CELLS[rule].finditer(text, *line.span()))) == width:
            yield from (cells[at].span(1) for at in columns if cells[at][1].strip(":-"))
        elif not re.fullmatch("[-+=| ]+", line[0]):  # a ruled line does not end a table
            rule = next((rule for rule in _CELLS if rule in line[0]), " ")
            is_heading = naming.search(line[0]) and not _PROSE.search(line[0])
            labels = [naming.search(cell[1]) for cell in _CELLS[rule].finditer(line[0])] if is_heading else []
            columns = [at for at, label in enumerate(labels) if label and label["password"] and (at or rule != " ")]
            width = len(labels)


def _is_mixed(value: str) -> bool:
    """A number, or letters with digits or with the signs that a password policy asks for."""
    return value.replace(" ", "").isnumeric() or bool(
        re.search("[A-Za-z]", value) and re.search(r"\d|\w[!@#$%&]", value)
    )
