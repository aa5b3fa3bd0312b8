"""Links, code blocks and files' titles, from Slack's events to a reply and off the disk."""

import sqlite3
from contextlib import closing

import pytest

from bot.slack.maintenance import clean_up
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from tests.slack.exports import ago, export
from tests.slack.harness import ask, files_holding, running, settled

URL, FILE = "https://wiki.example.com/zanzibar", "https://example.slack.com/files/U1/F1/quokka.pdf"
GUIDE = [{"id": "F1", "mode": "hosted", "title": "防災訓練の手順書.pdf", "permalink": FILE}]


def addresses(store, channel):
    return [link.url for one in store.read.timeline(OPERATOR, channel, replies=True).utterances for link in one.links]


async def test_a_link_is_followed_until_it_is_edited_or_deleted(slack, team, server, folder):
    ts = await slack.say(team.general, team.aoki, f"出張申請のやり方は<{URL}|こちら>です")
    first = await ask(slack, team.general, team.aoki, "出張申請")
    await slack.edit(team.general, ts, "出張申請のやり方は<https://example.com/okapi|こちら>です")
    second = await ask(slack, team.general, team.aoki, "出張申請")
    await slack.delete(team.general, ts)
    await settled(server)
    await clean_up(server.context)

    assert URL in first.links and "やり方はこちらです" in first.shown and not first.unfurls
    assert "https://example.com/okapi" in second.links and URL not in second.links
    assert not files_holding(folder, "zanzibar") and not files_holding(folder, "okapi")


@pytest.mark.parametrize("text", ["共有します", ""])
async def test_a_file_is_found_by_its_title_and_only_by_its_readers(slack, team, server, text):
    private = slack.add_channel("keiei", [team.aoki], private=True)
    await slack.say(private, team.aoki, text, subtype="file_share", files=GUIDE)
    await settled(server)
    outside = await ask(slack, team.general, team.aoki, "防災訓練の手順書どこ?")
    inside = await ask(slack, private, team.aoki, "防災訓練の手順書どこ?")

    assert "防災訓練の手順書.pdf" in inside.shown and FILE in inside.links
    assert ".pdf" not in outside.shown and FILE not in outside.links


async def test_a_deleted_file_loses_its_title(slack, team, server, folder):
    ts = await slack.say(team.general, team.aoki, "共有します", files=GUIDE)
    message = {"user": team.aoki, "ts": ts, "text": "共有します", "files": [{"id": "F1", "mode": "tombstone"}]}
    await slack.send_event(
        {"type": "message", "subtype": "message_changed", "channel": team.general, "message": message}
    )
    await settled(server)
    await clean_up(server.context)
    assert not files_holding(folder, "防災") and not files_holding(folder, "quokka")


async def test_an_error_in_a_code_block_is_found_with_its_reply(slack, team, server):
    ts = await slack.say(team.general, team.aoki, "これが出ます\n```\nPG::ConnectionBad: FATAL: no slots\n```")
    await slack.say(team.general, team.people[1], "ワーカーを倍に増やしたせいで上限を超えてるからですね", thread=ts)
    post = await ask(slack, team.general, team.aoki, "PG::ConnectionBad")
    assert "FATAL: no slots" in post.shown and "ワーカー" in post.shown


async def test_a_quoted_link_to_a_message_is_no_item_of_the_reply(slack, team, server):
    other = slack.add_channel("random", team.people)
    linked = await slack.say(other, team.aoki, "ラーメンを食べました")
    permalink = f"https://example.slack.com/archives/{other}/p{linked.replace('.', '')}"
    await slack.say(team.general, team.aoki, f"出張申請は<{permalink}|この投稿>のとおりです")
    first = await ask(slack, team.general, team.aoki, "出張申請")
    await slack.say(team.general, team.aoki, "もっと詳しく", thread=first.thread_ts)
    detail = await slack.next_post()

    assert permalink in first.links
    assert "出張申請は" in detail.shown and "ラーメン" not in detail.shown


def as_before_links(folder):
    with closing(sqlite3.connect(folder / "naze.sqlite3")) as old:
        columns = "".join(f"ALTER TABLE utterances DROP COLUMN {name};" for name in ("links", "attached"))
        columns += "".join(f"ALTER TABLE {name} DROP COLUMN named_at;" for name in ("sources", "people"))
        old.executescript(f"{columns} PRAGMA user_version = 10")


async def test_old_messages_gain_links_and_files_after_the_upgrade(slack, team, folder):
    parent = slack.add_history(team.general, {"user": team.aoki, "ts": ago(30), "text": f"<{URL}/1|規程>です"})
    slack.add_history(team.general, {"user": team.aoki, "ts": ago(29), "thread_ts": parent, "text": f"<{URL}/2|続き>"})
    async with running(slack, folder):
        pass
    as_before_links(folder)
    slack.channels[team.general].messages[parent]["files"] = GUIDE
    with Store(folder) as store:
        assert not addresses(store, team.general)
        assert store.memberships.longest_unread_thread(before=1) == (team.general, parent)
    async with running(slack, folder) as server:
        assert addresses(server.context.store, team.general) == [f"{URL}/1", FILE, f"{URL}/2"]
        assert not server.context.store.memberships.longest_unread_thread(before=1)


async def test_importing_an_export_again_adds_its_links_and_files(slack, team, folder, naze):
    slack.add_history(team.general, {"user": team.aoki, "ts": ago(2), "text": f"出張申請は<{URL}|こちら>です"})
    naze("import", export(slack, "first", team.general))
    as_before_links(folder)
    assert URL not in naze("ask", "出張申請").stdout
    slack.add_history(team.general, {"user": team.aoki, "ts": ago(1), "text": "", "files": GUIDE})
    naze("import", export(slack, "second", team.general))
    assert f"→ {URL}" in naze("ask", "出張申請").stdout and FILE in naze("ask", "防災訓練").stdout
