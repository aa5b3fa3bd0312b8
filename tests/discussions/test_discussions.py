from engine.discussions.segmentation import discussions_in
from engine.text.analysis import analyse
from engine.text.conversation import Utterance


def said(minute, text, speaker="U1", thread=None):
    return Utterance(
        text, analyse(text), speaker, 60.0 * minute, ts=str(minute), thread="" if thread is None else str(thread)
    )


def test_a_thread_is_one_discussion_and_a_pause_ends_a_run_unless_the_talk_goes_on():
    messages = [
        said(0, "複合機が壊れました"),
        said(2, "予算の相談です", "U2"),
        said(3, "業者を呼びます", "U3"),
        said(5, "いくらですか", thread=2),
        said(120, "複合機が直りました"),
        said(300, "@U3 請求書をください"),
        said(500, "忘年会の会場を決めましょう"),
        said(600, "そうですね", "U2"),
        said(9000, "忘年会は楽しかった"),
        said(9001, "まだ未定です", thread=-5),
    ]
    found = [([int(u.ts) for u in d.utterances], d.is_thread) for d in discussions_in(messages)]
    assert found == [([0, 3, 120, 300], False), ([2, 5], True), ([500, 600], False), ([9000], False), ([9001], True)]
