"""Passwords and tokens that someone pasted. They are masked as text is read, so nothing further on can repeat one."""

import re
from collections.abc import Iterable, Iterator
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
_LONG_RUN = re.compile(r"[!-~]{11,}")
_IN_ADDRESS = re.compile(r"://[^\s/:@]{0,40}:(?!\d+[^!-~])([^\s/@]{1,60})@[0-9A-Za-z]")  # where it has Japanese in it

_IN_COMMAND = re.compile(
    r"""\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])["']?[^\s:]{1,80}:([^\s"'$]+)"""
    r"""|\b(?:mysql\w*[^\n]{0,300}? -p|sshpass -p ?|(?:docker|az) login[^\n]{0,300}? -p )["']?([^\s"'$]{4,})""",
    re.ASCII,
)

_NARROW = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}  # keeps offsets, unlike NFKC
_ANY_LABEL = re.compile(  # a quick test that spares most messages the rest
    "パス|ﾊﾟｽ|ぱすわ|暗証|合い?言葉|トークン|シークレット|鍵|キー|コード|番号"
    r"|pass|p/?w|psk|pin|otp|cv[cv]|token|secret|key| code|[ｐｋｔ]"
)
_AROUND = 20  # characters, which is more than any label has
_PASSWORD = (
    r"パス(?:ワード|ワ(?![ァ-ー])|コード|フレーズ)|(?:ログイン|ワンタイム)パス(?![ァ-ー])|ぱすわーど|ﾊﾟｽﾜｰﾄﾞ"
    r"|暗証(?:番号)?|合い?言葉|(?:暗号化?|復号|回復|セキュリティ)キー"
    r"|(?:認証|確認|解除|解錠|ワンタイム|セキュリティ|リカバリー?|バックアップ|pin ?)コード"
    r"|(?:認証|解錠|(?:ロック|金庫|鍵)の?)番号|(?:verification|security|recovery|2fa) code"
    r"|pass(?:word|wd|code|phrase)s?|(?<![a-z])(?:p/?w|psk|(?-i:PIN|PASS)|otp|cv[cv])|_(?:pass|pwd|pin)"
)
_KEY = (  # everyday words among programmers
    r"トークン|シークレット|秘密鍵|(?:アクセス|ライセンス|マスター|プロダクト|(?<![ァ-ー]))キー"
    r"|token|secret|(?:api|account|access|private|(?<![a-z]))key"
)
_SHORT = r"(?<![ァ-ー])パス|(?<![a-z])(?:pass|pwd|pin)|(?<!by)(?<!com)pass(?= ?[:=])"  # パス is also a path
_NAME = rf"(?:(?P<password>{_PASSWORD})|(?P<short>{_SHORT})|{_KEY})"
_LABEL = re.compile(
    rf"{_NAME}(?![a-z]|\d\d)(?(password)|(?![ァ-ー]))(?:_[a-z]{{1,12}}){{0,3}}(?:\d(?=[:=]))?", re.IGNORECASE
)


def masked(text: str) -> str:
    """
    >>> masked("共有アカウントのパスワードは Komorebi2026! です"), masked("パスワードは1Passwordで管理します")
    ('共有アカウントのパスワードは ●●●● です', 'パスワードは1Passwordで管理します')
    """
    return masked_at(text, secrets_in(text))


def masked_at(text: str, spans: Iterable[Span]) -> str:
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    return MASK.join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def secrets_in(text: str) -> list[Span]:
    """In order, and apart."""
    has_form, has_hint = (
        _LONG_RUN.search(text) or " -" in text or "--" in text or "://" in text,
        _ANY_LABEL.search(text.lower()),
    )
    if not (has_form or has_hint):  # as for most messages
        return []
    found = list(_by_form(text)) if has_form else []
    if has_hint and _may_have_label(text) and (labels := list(_LABEL.finditer(narrow := text.translate(_NARROW)))):
        from engine.text.labelled_secrets import values_of  # its patterns are slow to compile, and seldom needed

        found += values_of(labels, narrow)
    spans: list[Span] = []
    for start, end in sorted(found):
        spans.append((spans[-1][0], max(spans.pop()[1], end)) if spans and start <= spans[-1][1] else (start, end))
    return spans


def _may_have_label(text: str) -> bool:
    """_LABEL is slow, so it first reads only around the quick test's matches."""
    if len(lower := text.lower()) != len(text):
        return True
    near = (text[max(0, hit.start() - _AROUND) : hit.end() + _AROUND] for hit in _ANY_LABEL.finditer(lower))
    return any(_LABEL.search(own.translate(_NARROW)) for own in near)


def _by_form(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _PRIVATE_KEY.finditer(text))
    yield from (match.span(1) for match in _IN_ADDRESS.finditer(text))
    if " -" in text:
        yield from (match.span(match.lastindex or 0) for match in _IN_COMMAND.finditer(text))
    for run in _LONG_RUN.finditer(text):
        yield from (match.span(match.lastindex or 0) for match in _CERTAIN.finditer(text, *run.span()))
        yield from (match.span() for match in _RANDOM.finditer(text, *run.span()) if _looks_random(match["value"]))


def _looks_random(value: str | None) -> bool:
    """Capitals, small letters and digits in no order, unlike a hash in hexadecimal or a long name in code."""
    if not value or value.islower():
        return False
    kinds = [character.isupper() + 2 * character.isdigit() for character in value if character.isalnum()]
    return len(set(kinds)) == 3 and sum(one != other for one, other in pairwise(kinds)) > 0.42 * len(kinds)
