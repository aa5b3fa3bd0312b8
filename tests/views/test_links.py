"""From a message as Slack sends it, through the store, to the links of its quote."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.views.formatting import Formatter
from bot.views.json import said_json
from bot.views.slack.blocks import rich
from bot.views.slack.quotes import quote_block
from bot.views.terminal import reply_lines
from engine.sources.slack.markup import plain_text
from engine.sources.slack.message import read_message
from engine.store.privacy.audience import OPERATOR
from engine.text.conversation import Said, Utterance
from tests.conftest import TOKYO
from tests.fake_slack.blocks import check_blocks

URL = "https://wiki.example.com/keihi"
LONG = f"{URL}/{'a/' * 150}end"


def formatter():
    return Formatter({"U0000AOKI": "青木"}, TOKYO, 0)


@pytest.fixture
def said(store):
    def quoted(text, part=None, **fields):
        store.messages.put("C1", [read_message({"user": "U1", "ts": "1776643200.000100", "text": text, **fields}, "")])
        [message] = store.read.timeline(OPERATOR, "C1").utterances
        return Said(message, part or message.text)

    return quoted


def clickable(said, **options):
    block = quote_block(formatter(), said, **options)
    check_blocks([rich(block)])
    return [(element["text"], element["url"]) for element in block["elements"][:-1] if element["type"] == "link"]


@pytest.mark.parametrize(
    ("markup", "text", "label", "url"),
    [
        (f"こちらではなく<{URL}|こちら>", "こちらではなくこちら", "こちら", URL),
        (f"<@U0000AOKI> `make` は *<{URL}|手順>* に :bow:", "@青木 make は 手順 に 🙇", "手順", URL),
        (f"~<{URL}/old|手順>~ <{URL}|手順>", "手順", "手順", URL),
        (f"<{URL}?a=1&amp;b=2|Q&amp;A>", "Q&A", "Q&A", f"{URL}?a=1&b=2"),
        (f"<{URL}/経費>を見て", f"{URL}/経費を見て", f"{URL}/経費", f"{URL}/経費"),
        (f"手順({URL})です", f"手順({URL})です", URL, URL),
        (f"```curl {URL}```", f"curl {URL}", URL, URL),
        ("<mailto:keiri@example.com|keiri@example.com>", *["keiri@example.com"] * 2, "mailto:keiri@example.com"),
        (f"<{URL}|wiki.example.com/kei…>", "wiki.example.com/kei…", "wiki.example.com/kei…", URL),
        (f"<{URL}|Node.js の手順書.pdf>", "Node.js の手順書.pdf", "Node.js の手順書.pdf", URL),
    ],
)
def test_a_link_is_kept_and_the_text_stays_plain(said, markup, text, label, url):
    quote = said(markup)
    shape = said_json(quote, formatter())
    assert (shape["text"], shape["links"], clickable(quote)) == (text, [url], [(label, url)])
    assert formatter().links(quote)[0].start == text.rindex(label)
    assert url in "".join(reply_lines([rich(quote_block(formatter(), quote))], {}))


def test_links_are_read_from_blocks_attachments_and_forwards(said):
    section = {"type": "rich_text_section", "elements": [{"type": "link", "url": f"{URL}/1", "text": "一"}]}
    quote = said(
        "通知",
        blocks=[
            {"type": "rich_text", "elements": [{"type": "rich_text_list", "elements": [section]}]},
            {"type": "section", "text": {"type": "mrkdwn", "text": f"<{URL}/2|二>"}},
        ],
        attachments=[
            {"title": "三", "title_link": f"{URL}/3"},
            {"from_url": URL, "title": "プレビュー", "title_link": f"{URL}/preview"},
            {"is_share": True, "author_id": "U2", "text": f"<{URL}/4|四>"},
        ],
    )
    assert clickable(quote) == [(label, f"{URL}/{at}") for at, label in enumerate("一二三四", 1)]


def test_a_quote_has_only_its_own_links(said):
    quote = said(f"古い<{URL}/old|手順>です。\n<{URL}|手順>です。", "手順です。")
    assert said_json(quote, formatter())["links"] == [URL]


@pytest.mark.parametrize(
    "markup",
    [
        "<javascript:alert(1)|手順>",
        "<file:///home/aoki|手順>",
        "<https://example.com@example.org/|手順>",
        f"<{URL}?token=himawari2026|手順>",
        f"<{URL}?token=himawari2026>",
        f"{URL}?token=himawari2026",
        f"<{URL}?next=%2Fa%3Ftoken%3Dhimawari2026|手順>",
        "<https://aoki:himawari2026@example.com/|手順>",
        "パスワードは <mailto:himawari2026@x.yz|himawari2026@x.yz> です",
    ],
)
def test_an_unsafe_address_is_handed_to_nobody(said, markup):
    quote = said(markup)
    shape = said_json(quote, formatter())
    assert not shape["links"] and not clickable(quote) and "himawari" not in json.dumps(shape)


def test_a_link_and_a_title_keep_their_places_after_a_masked_secret(said):
    quote = said(f"パスワードは Komorebi2026! です。<{URL}|手順>", files=[{"title": "台帳", "permalink": f"{URL}/f"}])
    shape = said_json(quote, formatter())
    assert (shape["text"], shape["files"]) == ("パスワードは ●●●● です。手順", ["台帳"])
    assert clickable(quote) == [("手順", URL), ("台帳", f"{URL}/f")]


@pytest.mark.parametrize(
    "label",
    [
        "https://bank.example.org/",
        "ログイン (bank.example.org)",
        "ｂａｎｋ．ｅｘａｍｐｌｅ．ｏｒｇ",
        "bank.\u200borg",
        "wiki.example.com/other",
        "keiri@example.org",
        "192.0.2.1",
    ],
)
def test_a_label_cannot_disguise_its_target(said, label):
    assert clickable(said(f"<{URL}|{label}>")) == [("wiki.example.com/keihi", URL)]


def test_clipping_never_breaks_an_address(said):
    quote = said(f"手順は <{LONG}> と <{URL}|こちら>")
    [(label, url)] = clickable(quote, width=40)
    assert label.endswith("…") and url == LONG and said_json(quote, formatter())["links"] == [LONG]


def test_many_long_links_do_not_crowd_out_the_reply(said):
    quote = said(" ".join(f"<{LONG}{at}|{at}番>" for at in range(30)))
    assert len(clickable(quote)) == 2 and len(said_json(quote, formatter())["links"]) == 30


def test_a_documents_address_counts_only_if_its_end_is_clear():
    text = f"[手順]({URL})、{URL}/bを参照。{URL}/経費精算 も。"
    assert said_json(Said(Utterance(text, ()), text), formatter())["links"] == [URL, f"{URL}/b"]


@given(st.lists(st.sampled_from([*"*_~`> \nあa:", "```", ":bow:", "\U0010fe01", f"<{URL}|手順>", f"<{URL}>"])))
def test_keeping_links_changes_no_text(pieces):
    markup = "".join(pieces)
    message = read_message({"user": "U1", "ts": "1.0", "text": markup}, "")
    assert (message.text if message else "") == plain_text(markup)
    assert all(message.text[start:end] in ("手順", URL) for start, end, _ in (message.links if message else ()))
