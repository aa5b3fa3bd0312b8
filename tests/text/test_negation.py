import pytest

from engine.text.analysis import words_of
from engine.text.negation import denied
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
