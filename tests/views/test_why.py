import pytest

from bot.views.slack.why import headline
from engine.search.question import Question
from engine.why.answer import Answer


@pytest.mark.parametrize(
    ("x", "y", "sought"),
    [
        ("申請", "面倒", "「申請」について、「面倒」とされる理由"),
        ("申請", "使いにくい", "「申請」について、「使いにくい」とされる理由"),
        ("朝会", "やめた", "「朝会」について、「やめた」理由"),
        ("朝会", "嫌われる", "「朝会」について、「嫌われる」理由"),
        ("ビルド", "通らない", "「ビルド」について、「通らない」理由"),
        ("やめた", "", "「やめた」理由"),
        ("静か", "", "「静か」な理由"),
        ("値上げ", "", "「値上げ」の理由"),
    ],
)
def test_the_headline_fits_the_grammar_of_the_question(x, y, sought):
    assert headline(Answer(Question(x, y), came_up=True)).startswith(sought)
