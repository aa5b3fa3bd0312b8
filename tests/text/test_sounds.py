import pytest

from engine.store.index.tokens import tokens_of
from engine.text.analysis import words_of
from engine.text.sounds import like_sounds


def finds(asked, written):
    [one], [other] = words_of(asked), words_of(written)
    return bool({one.key, *like_sounds(one.surface, one.reading)} & set(tokens_of(other)))


@pytest.mark.parametrize(
    "names",
    [("Slack", "スラック"), ("Figma", "フィグマ"), ("Haskell", "ハスケル"), ("保証", "補償")],
)
def test_a_name_is_found_by_its_sound_both_ways(names):
    assert finds(*names) and finds(*reversed(names))


@pytest.mark.parametrize("names", [("Slack", "フィグマ"), ("Docker", "デッキ"), ("橋", "箸")])
def test_other_words_are_not(names):
    assert not finds(*names)


def test_an_unknown_hiragana_name_is_one_word_apart_from_its_particle():
    assert [word.surface for word in words_of("これがむずわぐです")][1:3] == ["が", "むずわぐ"]
