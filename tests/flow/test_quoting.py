from engine.flow.bag_of_words import bags_of
from engine.flow.topics import representative
from engine.saliency.mentions import mentions_in
from engine.text.conversation import conversation_of


def test_a_topic_that_holds_its_first_term_only_inside_a_longer_one_is_quoted_from_its_own_messages():
    texts = ["予算が足りません", "おはようございます", "広告予算案を来週までに作ります"]
    conversation = conversation_of([("山田", text, None) for text in texts])
    mentions, bags = mentions_in(conversation.utterances), bags_of(conversation.utterances, frozenset())
    term = mentions.keys.index("予算")
    assert mentions.utterance[mentions.term == term].tolist() == [0]

    assert representative(conversation, mentions, bags, [(1, 3)], [term]).text == texts[2]
