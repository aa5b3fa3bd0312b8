import pytest

from engine.text.analysis import words_of
from engine.text.negation import denied, may_be_denied
from engine.text.predicates import predicate_at

DENIALS = """
    のではない んじゃない のではなかった のではありません のではありませんでした のではないから
    のではなく、見るだけ ことはない こともなかった ことはありません ことがない ことなく ことはできない
    ようなことはない なんてことはない というわけでもない ってわけじゃない わけがない わけがありません
    わけにはいかない はずがない はずはなかった とは限らない とも限りません ものではない
    ということではない 必要はない つもりはない 予定はありません なんてありえない
"""
OTHERS = """
    のではないか のではないでしょうか のではないだろうか んじゃないですか んじゃないかな んじゃない？
    んじゃないの のではありませんか しかない ので進まない のは良くない のに間違いない ことは少なくない
    ことがある ものがない
"""


@pytest.mark.parametrize("ending", DENIALS.split() + OTHERS.split())
def test_a_denial_of_a_clause_reaches_its_predicate_but_a_guess_does_not(ending):
    words = words_of("承認する" + ending)
    assert denied(words)[1] == predicate_at(words, 0).negated == (ending in DENIALS.split())


def test_a_denied_clause_that_is_itself_negative_asserts():
    assert not denied(words_of("使わないことはない"))[0]


DISTANT_DENIALS = """
    ことは一切ない ことは絶対にない ことはまずない ことすらない ことさえない こともせず 様子がない 気配がない
    のは必須ではない ようにはなっていない ところを見たことがない 決まりになっているわけではない
    からではない ことは、まずない
"""
ASSERTIONS = """
    。 ので進まない から終わらない けど誰も見ない ため、進まない ことになっていて誰も困らない 。問題はない
    ようにしなければならない しかない
"""


@pytest.mark.parametrize("ending", DENIALS.split() + DISTANT_DENIALS.split() + ASSERTIONS.split())
def test_any_denial_later_in_the_clause_may_deny_a_span(ending):
    end = len(words_of("上司が承認する"))
    assert may_be_denied(words_of("上司が承認する" + ending), end) == (ending not in ASSERTIONS.split())


def test_a_span_may_hold_its_own_denial():
    assert not may_be_denied(words_of("上司が承認しないので困る"), len(words_of("上司が承認しない")))
