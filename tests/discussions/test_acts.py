import pytest

from engine.discussions.acts import Act, message_acts
from engine.text.conversation import conversation_of


def acts_of(*texts):
    return message_acts(conversation_of([("A", text, None) for text in texts]).utterances)


@pytest.mark.parametrize(
    ("act", "does", "does_not"),
    [
        (Act.DONE, "請求書の不具合、修正してマージしました", "請求書の不具合、まだ調べています"),
        (Act.DECISION, "では会場は本社の3階にします", "会場は本社の3階がいいでしょうか？"),
        (Act.TODO, "議事録は私が明日やっておきます", "議事録は共有フォルダにあります"),
        (
            Act.PLEASANTRY,
            "皆さんのおかげです、ありがとうございました！",
            "ありがとうございます！納期は金曜に変更します。",
        ),
    ],
)
def test_a_message_that_does_the_act_is_far_likelier_to(act, does, does_not):
    likely, unlikely = acts_of(does, does_not)[:, act]
    assert likely > 0.3 > 2 * unlikely
