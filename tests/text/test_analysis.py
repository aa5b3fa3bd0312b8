from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.analysis import analyse, words_of
from engine.text.negation import denied
from engine.text.predicates import predicate_at, tensed
from engine.text.sentences import LONGEST_SENTENCE, lines_of
from engine.text.sentiment import expression_of, sense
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
        ("便利とは言えません", "便利とは言えない", True),
        ("便利だとは思わなかった", "便利", False),
        ("高くないかもしれない", "高くない", True),
        ("使えなくはない", "使えなくはない", False),
        ("信じません", "信じない", True),
        ("感じます", "感じる", False),
        ("応じられません", "応じられない", True),
        ("確認せず", "確認しない", True),
        ("持ってきません", "持ってこない", True),
        ("買いません", "買わない", True),
        ("ございません", "ない", True),
        ("くださいません", "くださらない", True),
    ],
)
def test_predicates(text, plain, negated):
    predicate = predicate_at(words_of(text), 0)
    assert (predicate.plain, predicate.negated) == (plain, negated)


@pytest.mark.parametrize(
    ("text", "past"),
    [
        ("信じました", "信じた"),
        ("感じませんでした", "感じなかった"),
        ("行きました", "行った"),
        ("書きました", "書いた"),
        ("泳ぎました", "泳いだ"),
        ("問いました", "問うた"),
        ("着ました", "着た"),
        ("切りました", "切った"),
        ("増えてきました", "増えてきた"),
        ("発表されました", "発表された"),
        ("少なかったです", "少なかった"),
    ],
)
def test_the_past_follows_the_conjugation_class(text, past):
    words = words_of(text)
    assert tensed(words, predicate_at(words, 0)) == past


@pytest.mark.parametrize(
    ("text", "is_denied"),
    [("便利ではない", True), ("便利とは言えない", True), ("便利じゃないですか", False), ("払わないといけない", False)],
)
def test_predicates_impressions_and_words_agree_on_negation(text, is_denied):
    words = words_of(text)
    assert predicate_at(words, 0).negated == expression_of(words).negated == denied(words)[0] == is_denied


@pytest.mark.parametrize(
    ("text", "meaning"), [("使える", "使う+"), ("帰れる", "返る+"), ("変える", "変える"), ("見る", "見る")]
)
def test_a_potential_verb_has_a_sense_of_its_own(text, meaning):
    assert sense(words_of(text)[0]) == meaning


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
    assert "".join(line for line, _ in lines_of(text)) == text
