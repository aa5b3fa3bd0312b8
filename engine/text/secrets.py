"""Passwords and tokens that someone pasted. They are masked as text is read, so nothing further on can repeat one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.text.sentences import URL, Span

MASK = "●●●●"

_ISSUED = (
    r"xox[a-z]-[\w-]{8,}|xapp-[\w-]{8,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-[\w-]{20,}"
    r"|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}"
    r"|(?:hf|npm)_\w{30,}|pypi-[\w-]{30,}|SG\.[\w.-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
)
_CERTAIN = re.compile(
    rf"(?<![\w-])({_ISSUED})"
    r"|(?:hooks\.slack\.com/\w+|/api/webhooks)/([\w/-]{16,})"
    r"|://[^\s/:@]*:([^\s/]+)@"
    r"|[?&#](?i:[\w-]*(?:token|secret|password|passcode|pwd|signature|api_?key)|sig|key)=([^\s&#>|)]{6,})"
    r"|(?:(?<=[Bb]earer )|(?<=Basic ))([\w.+/=-]{16,})",
    re.ASCII,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]*-----|\Z)")
_RANDOM = re.compile(rf"{URL}|(?P<value>[0-9A-Za-z+/_-]{{32,}}=*)")
_LONG_RUN = re.compile(r"[!-~]{13,}")

_IN_COMMAND = re.compile(
    r"""\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])["']?[^\s:]{1,80}:([^\s"'$]+)"""
    r"""|\b(?:mysql\w*[^\n]{0,300}? -p|sshpass -p ?|(?:docker|az) login[^\n]{0,300}? -p )["']?([^\s"'$]{4,})""",
    re.ASCII,
)

_NARROW = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}  # keeps offsets, unlike NFKC
_WIDE_LETTER = re.compile("[／Ａ-Ｚａ-ｚ]")
_LATIN_RUN = re.compile("[ -~！-～]{4}")  # which every secret holds
_ANY_LABEL = re.compile("パス|ﾊﾟｽ|ぱすわ|暗証|合言葉|トークン|シークレット|鍵|キー|pass|pw|p/w|pin|token|secret|key")
_SURELY_PASSWORD = (
    r"パスワード|パスワ|ぱすわーど|パスコード|パスフレーズ|ﾊﾟｽﾜｰﾄﾞ|pass(?:word|wd|code|phrase)|(?<![a-z])p/?w"
)
_PASSWORD = rf"{_SURELY_PASSWORD}|暗証番号|合言葉|(?<![a-z])(?:pass|pwd|pin)"
_KEY = (
    r"トークン|シークレット|秘密鍵|(?:アクセス|ライセンス|マスター|(?<![ァ-ー]))(?:キー|パス)"
    r"|token|secret|(?:api|account|access|private|(?<![a-z]))key"
)
_JOINT = (
    r"""[\s"'`*「」『』【】“”()\]>:=→⇒…・、はをがも]|->"""
    r"|って|なら|初期値|こちら|これ|以下|です|いま|今|現在|まだ|ずっと"
)
_EDGE = r"[!#-&*+\--9?-Z^_a-z]"
_VALUE = rf"{_EDGE}[!#-&(-;=?-_a-~]{{2,198}}{_EDGE}=*"
_LABEL = rf"(?:(?P<password>{_PASSWORD})|{_KEY})(?![a-z])"
_LABELLED = re.compile(rf"{_LABEL}(?P<joint>(?:{_JOINT}){{1,12}})(?:{_VALUE} ?/ )?(?P<value>{_VALUE})", re.IGNORECASE)
_QUOTED = re.compile(rf"(?:{_SURELY_PASSWORD})[は: ]{{1,3}}[`「]([!-_a-~][ -_a-~]{{3,99}})[`」]", re.IGNORECASE)
_NAMED_AFTER = re.compile(
    rf"(?<![!-~])(?P<value>{_VALUE})[\s`」]{{0,2}}(?:が|という|って|←|\()[^\s。、]{{0,6}}(?:{_PASSWORD})", re.IGNORECASE
)
_NEAR_LABEL = re.compile(rf"(?:(?P<password>{_SURELY_PASSWORD})|{_KEY})(?![a-z])(?:_[a-z]+)*", re.IGNORECASE)
_TOKEN = re.compile(r"[\w+/=-]{20,}")
_NEAR = 30  # characters from a label to a value
_WORD = re.compile(rf"{URL}|(?P<value>{_VALUE})")
_STATED = re.compile(r"""[\s`"'」』”]*(?:$|\n|です|でし|だ|に(?:し|変|設定|な)|で(?:入|ログ|す)|のまま|[。、!,}])""")
_SET_OFF = re.compile(rf"{_STATED.pattern}|[\s`」』”)<]|なの")
_NO_SECRET = re.compile(
    r"https?:.*|1password\d*|bitwarden|keepass\w*|lastpass|string|text|none|null|true|false|required"
    r"|--.*|\$(?-i:[A-Z_]+|[a-z_]+)|\$[{(].*|%\w+%|[*x.]+|.*\.env|[~.]*/.*/.*|@(?-i:[UW][0-9A-Z]{8,})"
    r"|(?:sha|aes|rsa|base|oauth|argon|pbkdf|wpa|fido|windows|iphone|ios|android|office|microsoft|ed)-?[\d.]+\w{0,2}",
    re.IGNORECASE,
)
_PATH_OR_ADDRESS = re.compile(r"^[~./]|\.\w{1,4}$|^[^A-Z]*/[^A-Z]*/")
_QUANTITY = re.compile("文字|桁|年|件|円|個|回|バイト|ビット")


def masked(text: str) -> str:
    """
    >>> masked("共有アカウントのパスワードは Komorebi2026! です"), masked("パスワードは1Passwordで管理します")
    ('共有アカウントのパスワードは ●●●● です', 'パスワードは1Passwordで管理します')
    """
    bounds = [0, *(bound for span in secrets_in(text) for bound in span), len(text)]
    return MASK.join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def secrets_in(text: str) -> list[Span]:
    """In order, and apart."""
    if not _LATIN_RUN.search(text):
        return []
    found = list(_by_form(text))
    if _ANY_LABEL.search((text.translate(_NARROW) if _WIDE_LETTER.search(text) else text).lower()):
        narrow = text.translate(_NARROW)
        found += (*_by_label(narrow), *_near_label(narrow))
    spans: list[Span] = []
    for start, end in sorted(found):
        spans.append((spans[-1][0], max(spans.pop()[1], end)) if spans and start <= spans[-1][1] else (start, end))
    return spans


def _by_form(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _PRIVATE_KEY.finditer(text))
    if " -" in text:
        yield from (match.span(match.lastindex or 0) for match in _IN_COMMAND.finditer(text))
    for run in _LONG_RUN.finditer(text):
        yield from (match.span(match.lastindex or 0) for match in _CERTAIN.finditer(text, *run.span()))
        yield from (match.span() for match in _RANDOM.finditer(text, *run.span()) if _looks_random(match["value"]))


def _by_label(text: str) -> Iterator[Span]:
    for match in _LABELLED.finditer(text):
        value, end = match["value"], match.end()
        if _NO_SECRET.fullmatch(value) or _QUANTITY.match(text, end):
            continue
        if match["password"]:
            is_given = (
                _STATED.match(text, end) and re.search("[はを:=→⇒「]", match["joint"]) and "::" not in match["joint"]
            )
            is_secret = bool(is_given) or _is_mixed(value)
        else:  # keys and tokens are everyday words among programmers
            is_secret = len(value) >= 8 and _is_mixed(value) and not _PATH_OR_ADDRESS.search(value)
        if is_secret:
            yield match.span("value")
    for match in _NAMED_AFTER.finditer(text):
        if _is_mixed(match["value"]) and not _NO_SECRET.fullmatch(match["value"]):
            yield match.span("value")
    yield from (match.span(1) for match in _QUOTED.finditer(text) if not _NO_SECRET.fullmatch(match[1]))


def _near_label(text: str) -> Iterator[Span]:
    """People put anything between a label and its value, so here the value must look the part."""
    for label in _NEAR_LABEL.finditer(text):
        for word in _WORD.finditer(text, label.end(), label.end() + _NEAR + 200):
            if word.start() > label.end() + _NEAR:
                break
            value = word["value"] or ""
            is_long = len(value) >= 6 and not value.isdigit() if label["password"] else _TOKEN.fullmatch(value)
            is_name = _NO_SECRET.fullmatch(value) or _PATH_OR_ADDRESS.search(value)
            if is_long and _is_mixed(value) and not is_name and _SET_OFF.match(text, word.end()):
                yield word.span()


def _is_mixed(value: str) -> bool:
    return any(map(str.isdigit, value)) and (any(map(str.isalpha, value)) or value.isdigit())


def _looks_random(value: str | None) -> bool:
    """Capitals, small letters and digits in no order, unlike a hash in hexadecimal or a long name in code."""
    kinds = [character.isupper() + 2 * character.isdigit() for character in value or "" if character.isalnum()]
    return len(set(kinds)) == 3 and sum(one != other for one, other in pairwise(kinds)) > 0.42 * len(kinds)
