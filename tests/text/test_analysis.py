from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.analysis import analyse, words_of
from engine.text.predicates import predicate_at
from engine.text.sentences import LONGEST_SENTENCE, line_spans
from engine.text.terms import terms_of


def keys(text):
    return [word.key for word in words_of(text)]


def sentences(text):
    return [text[start:end] for start, end, _ in analyse(text)]


@pytest.mark.parametrize("name", ["vim-lsp", "coc.nvim", "C#", "C++", "1.14", "snake_case", "Café"])
def test_a_name_is_one_word(name):
    assert keys(f"今日は{name}を使う")[2] == name.casefold()


@pytest.mark.parametrize(
    "spellings",
    [
        ("猫", "ネコ", "ねこ", "ﾈｺ"),
        ("おいしい", "美味しい"),
        ("Vim", "ＶＩＭ", "vim"),
        ("サーバ", "サーバー"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len({keys(f"{spelling}です")[0] for spelling in spellings}) == 1


def test_surprising_lemmas_are_mended():
    assert [term.key for term in terms_of(words_of("渋谷のオタクのペース"))] == ["渋谷", "オタク", "ペース"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("原子力発電所の事故", ["原子力発電所", "事故"]),
        ("子供たちは今日それを見た", ["子供"]),
        ("Vim便利です", ["Vim", "便利"]),
        ("了解です、おはようございます :smile: www", []),
        ("@U0123ABCD https://example.com/a?b=1 の資料", ["資料"]),
        ("予算 納期", ["予算", "納期"]),
    ],
)
def test_terms(text, terms):
    assert [term.text for term in terms_of(words_of(text))] == terms


@pytest.mark.parametrize(
    ("text", "plain", "negated"),
    [
        ("起きました", "起きる", False),
        ("かかりません", "かからない", True),
        ("ありません", "ない", True),
        ("拡散しない", "拡散しない", True),
        ("高くはない", "高くはない", True),
        ("使いにくいです", "使いにくい", False),
        ("行かなきゃいけない", "行かないといけない", False),
        ("高すぎませんか", "高すぎる", False),
        ("開かなくなりました", "開かなくなる", True),
        ("便利じゃないですか", "便利", False),
    ],
)
def test_predicates(text, plain, negated):
    predicate = predicate_at(words_of(text), 0)
    assert (predicate.plain, predicate.negated) == (plain, negated)


def test_sentences_end_at_stops_but_not_inside_quotes_urls_or_code():
    text = "「速い！」と言った。https://example.com/?q=1 を見て!\n```\nx = 1\n```\n`a?b` は変"
    assert sentences(text) == ["「速い！」と言った。", "https://example.com/?q=1 を見て!", "`a?b` は変"]


def test_a_nul_or_a_lone_surrogate_cuts_nothing_short():
    assert {"猫", "犬", "鳥"} <= set(keys("猫\0犬\ud800鳥\tEOS"))


def test_a_huge_run_without_stops_is_cut_into_quotable_sentences():
    pieces = sentences("ア" * 100_000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE and sum(map(len, pieces)) == 100_000


def test_threads_get_the_same_words():
    texts = [f"{number}匹の猫がvim-lspで遊ぶ" for number in range(300)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(analyse, texts)) == list(map(analyse, texts))


@given(st.text(st.sampled_from("猫はQq1 \u3000\n\r。!?「」`:@#.-ﾊﾟ㍿😀\0\u2028\u0301é") | st.characters(), max_size=60))
def test_any_text_gives_ordered_sentences_and_lines_that_make_it_up(text):
    bounds = [offset for start, end, _ in analyse(text) for offset in (start, end)]
    assert bounds == sorted(bounds) and all(0 <= offset <= len(text) for offset in bounds)
    assert "".join(text[start:end] for start, end in line_spans(text)) == text
