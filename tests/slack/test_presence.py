"""In Slack, naze quotes only what Slack still has, or what the operator shared."""

import contextlib
import logging
import shutil
import time
from types import SimpleNamespace

import pytest

from bot.slack import maintenance
from engine.period import DAY
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from tests.slack.exports import MARKS, ago, complain, export, marks_in, quoted
from tests.slack.harness import COMPLAINTS, ask, files_holding, health, running, settled, stored
from tests.store.test_forgetting import restore

ALL = list(MARKS)


@pytest.fixture
def team(slack):
    """#keiri has no messages yet."""
    people = [slack.add_user(name) for name in ("青木", "井口", "上田")]
    return SimpleNamespace(people=people, aoki=people[0], keiri=slack.add_channel("keiri", people))


async def read_once(slack, folder):
    async with running(slack, folder):
        pass


async def outcome(slack, team, folder):
    """After a start: what Slack's members are quoted, and what the terminal has."""
    async with running(slack, folder) as server:
        return await quoted(slack, server, team.aoki), sorted(marks_in(await stored(server, team.keiri)), key=ALL.index)


@pytest.mark.parametrize("order", [None, "newest", "oldest"])
async def test_history_is_read_whole_from_whichever_end_slack_pages(slack, team, folder, order):
    slack.history_order, slack.page_size = order, 7
    texts = {
        slack.add_history(team.keiri, {"user": team.aoki, "text": f"連絡 {n}", "ts": ago(20 - n / 8)}): f"連絡 {n}"
        for n in range(150)
    }
    for gone in [*list(texts)[::70], None]:
        async with running(slack, folder, NAZE_RETENTION_DAYS="30") as server:
            assert await stored(server, team.keiri) == list(texts.values())
        if gone:
            await slack.delete(team.keiri, gone)
            del texts[gone]


async def test_a_reading_that_is_cut_short_deletes_nothing(slack, team, folder):
    complain(slack, team.keiri, (3, 2, 1))
    await read_once(slack, folder)
    serve, slack.page_size = slack.api_conversations_history, 1
    slack.api_conversations_history = lambda args: serve(args) | {"response_metadata": {}}
    assert await outcome(slack, team, folder) == (ALL, ALL)


@pytest.mark.parametrize("days", [(200, 150, 5), (60, 50, 5)])
@pytest.mark.parametrize("in_thread", [False, True])
async def test_what_slack_purged_is_erased(slack, team, folder, days, in_thread):
    parent = slack.add_history(team.keiri, {"user": team.aoki, "text": "経費精算の話", "ts": ago(days[0] + 1)})
    complain(slack, team.keiri, days, thread=parent if in_thread else None)
    async with running(slack, folder) as server:
        assert await quoted(slack, server, team.aoki) == ALL
        slack.purge(team.keiri, 30)
        slack.now = lambda: time.time() + DAY / 4
        await server.tick()
        await settled(server)
        assert await quoted(slack, server, team.aoki) == ["パソコン"]
        slack.now = lambda: time.time() + DAY
        await maintenance.clean_up(server.context)
        assert not files_holding(folder, "台紙")


@pytest.mark.parametrize(("options", "in_slack"), [((), ["パソコン"]), (("--share",), ALL)])
@pytest.mark.parametrize("is_imported_first", [True, False])
async def test_an_export_outlives_a_purge(slack, team, folder, naze, options, in_slack, is_imported_first):
    complain(slack, team.keiri, (200, 50, 5))
    export(slack, "export", team.keiri)
    if is_imported_first:
        naze("import", *options, "export")
    await read_once(slack, folder)
    slack.purge(team.keiri, 30)
    if not is_imported_first:
        await read_once(slack, folder)
        naze("import", *options, "export")
    assert await outcome(slack, team, folder) == (in_slack, ALL)
    assert marks_in(naze("why", "なぜ経費精算は面倒なのか", "--channel", "keiri").stdout) == ALL
    assert ("2 for the terminal only" in naze("status").stdout) == (not options)


@pytest.mark.parametrize(("has_scope", "says_is_limited"), [(True, False), (False, True)])
async def test_what_the_free_plan_hides_stays_until_slack_deletes_it(slack, team, folder, has_scope, says_is_limited):
    complain(slack, team.keiri, (400, 100, 5))
    await read_once(slack, folder)
    slack.plan, slack.says_is_limited = "free", says_is_limited
    slack.scopes -= set() if has_scope else {"team.billing:read"}
    assert await outcome(slack, team, folder) == (ALL[1:], ALL)


async def test_a_young_reply_stays_though_the_free_plan_hides_its_parent(slack, team, folder):
    parent = slack.add_history(team.keiri, {"user": team.aoki, "text": "経費精算の話", "ts": ago(100)})
    complain(slack, team.keiri, (99, 50, 5), thread=parent)
    await read_once(slack, folder)
    slack.plan = "free"
    assert await outcome(slack, team, folder) == (ALL, ALL)


@pytest.mark.parametrize(("plan", "afterwards"), [("free", ALL), ("std", ["パソコン"])])
async def test_without_the_billing_scope_naze_withholds_and_says_so(
    slack, team, folder, doctor, caplog, plan, afterwards
):
    complain(slack, team.keiri, (200, 100, 5))
    await read_once(slack, folder)
    slack.purge(team.keiri, 90)
    slack.plan, slack.says_is_limited = plan, False
    slack.scopes.remove("team.billing:read")
    with caplog.at_level(logging.WARNING):
        assert await outcome(slack, team, folder) == (["パソコン"], ALL)
    assert "team.billing:read" in caplog.text and "team.billing:read" in await doctor()
    async with running(slack, folder) as server:
        assert (await health(server))[0] == 200

    slack.scopes.add("team.billing:read")
    assert await outcome(slack, team, folder) == (afterwards, afterwards)


async def test_an_export_that_slack_cannot_confirm_needs_share(slack, team, folder, naze):
    complain(slack, team.keiri, (3, 2, 1))
    slack.channels[team.keiri].members.remove(slack.bot_user)
    said = " ".join(naze("import", export(slack, "export", team.keiri)).stdout.split())
    assert "for the terminal only" in said and "--share" in said
    async with running(slack, folder) as server:
        assert await quoted(slack, server, team.aoki) == []
        await slack.open_home(team.aoki)
        await settled(server)
        assert team.keiri not in str(slack.homes[team.aoki])
        naze("import", "--share", "export")
        assert await quoted(slack, server, team.aoki) == ALL and "shared with Slack" in naze("status").stdout
        naze("import", "export")
        assert await quoted(slack, server, team.aoki) == []
        await slack.join(team.keiri, slack.bot_user)
        await settled(server)
        assert await quoted(slack, server, team.aoki) == ALL


def test_withheld_messages_are_in_no_count(slack, team, folder, naze):
    complain(slack, team.keiri, (3, 2, 1))
    naze("import", export(slack, "export", team.keiri))

    def counts():
        with Store(folder) as store:
            found = store.search.match(Audience(frozenset({team.keiri})), [(("台紙",),)])
        return found.utterances, found.counts

    assert counts() == (0, [0])
    naze("forget", "--person", team.people[1])
    assert counts() == (0, [0])
    naze("import", "--share", "export")
    assert counts() == (2, [1])


@pytest.mark.parametrize("options", [(), ("--share",)])
@pytest.mark.parametrize("is_imported_first", [True, False])
@pytest.mark.parametrize("deleted", [1, 3])
async def test_replies_deleted_before_naze_joined_are_never_quoted(
    slack, team, folder, naze, options, is_imported_first, deleted
):
    parent = slack.add_history(team.keiri, {"user": team.aoki, "text": "経費精算の話", "ts": ago(40)})
    replies = complain(slack, team.keiri, (39, 38, 37), thread=parent)
    export(slack, "export", team.keiri)
    for reply in replies[:deleted]:
        await slack.delete(team.keiri, reply)
    if is_imported_first:
        naze("import", *options, "export")
    async with running(slack, folder) as server:
        assert await quoted(slack, server, team.aoki) == ALL[deleted:]
        naze("import", *options, "export")
        assert await quoted(slack, server, team.aoki) == ALL[deleted:]


async def test_an_export_does_not_put_its_words_in_place_of_slacks(slack, team, folder, naze):
    first, *_ = complain(slack, team.keiri, (3, 2, 1))
    export(slack, "export", team.keiri)
    slack.channels[team.keiri].messages[first]["text"] = "取り下げます"  # as an app does, with no edit time
    async with running(slack, folder) as server:
        await slack.archive(team.keiri)
        await settled(server)
    naze("import", "export")
    assert (await outcome(slack, team, folder))[0] == ALL[1:]


@pytest.mark.parametrize("is_read_first", [False, True])
async def test_forgetting_an_import_does_not_blind_naze_to_slack(slack, team, folder, naze, is_read_first):
    parent = slack.add_history(team.keiri, {"user": team.aoki, "text": "経費精算の話", "ts": ago(40)})
    complain(slack, team.keiri, (39, 38, 37), thread=parent)
    naze("import", export(slack, "export", team.keiri))
    if is_read_first:
        await read_once(slack, folder)
    naze("forget", "--import", "export")
    shutil.rmtree("export")
    assert await outcome(slack, team, folder) == (ALL, ALL)


@pytest.mark.parametrize("is_told", [True, False])
async def test_a_public_channel_that_naze_saw_archived_is_quoted_while_it_is_public(slack, team, folder, naze, is_told):
    complain(slack, team.keiri, (3, 2, 1))
    naze("import", export(slack, "export", team.keiri))
    async with running(slack, folder) as server:
        await slack.command(team.keiri, team.aoki, "ダイジェスト 毎日 9:00")
        await settled(server)
        with contextlib.nullcontext() if is_told else slack.withholding():
            await slack.archive(team.keiri)
        server.sync.want()
        await settled(server)
        assert not server.context.store.schedules.all()
    assert await outcome(slack, team, folder) == (ALL, ALL)
    assert "archived" in naze("status").stdout and "--share" not in naze("status").stdout
    slack.channels[team.keiri].private = True
    assert (await outcome(slack, team, folder))[0] == []


@pytest.mark.parametrize("is_restored", [True, False])
@pytest.mark.parametrize("options", [(), ("--share",)])
async def test_a_channel_archived_unseen_is_for_the_terminal_until_it_is_shared(
    slack, team, folder, naze, is_restored, options
):
    first, *_ = complain(slack, team.keiri, (3, 2, 1))
    naze("import", *options, export(slack, "export", team.keiri))
    await read_once(slack, folder)
    naze("backup", "copy")
    async with running(slack, folder) if is_restored else contextlib.nullcontext():
        await slack.delete(team.keiri, first)
        await slack.archive(team.keiri)
    restore("copy")
    assert await outcome(slack, team, folder) == ([], ALL)
    assert "archived while naze was not listening" in naze("status").stdout

    naze("import", "--share", export(slack, "again", team.keiri))
    assert (await outcome(slack, team, folder))[0] == ALL[1:]


@pytest.mark.parametrize(
    ("how", "is_private", "kept"),
    [
        ("archive", True, ALL[:2]),
        ("remove_bot", True, ALL[:2]),
        ("remove_bot", False, ALL[:2]),
        ("delete_channel", False, []),
    ],
)
async def test_an_export_outlives_its_channel_unless_slack_says_that_it_is_deleted(
    slack, team, folder, naze, how, is_private, kept
):
    slack.channels[team.keiri].private = is_private
    complain(slack, team.keiri, (3, 2))
    naze("import", "--share", export(slack, "export", team.keiri))
    async with running(slack, folder) as server:
        await slack.say(team.keiri, team.aoki, COMPLAINTS[2])
        await settled(server)
        await getattr(slack, how)(team.keiri)
    assert await outcome(slack, team, folder) == ([], kept)
    assert "shared with Slack" not in naze("status").stdout or not kept


@pytest.mark.parametrize(
    ("marks", "is_quoted"),
    [({}, False), ({"is_share": True, "private_channel_prompt": True}, False), ({"is_share": True}, True)],
)
async def test_a_preview_follows_its_original_unless_it_was_shared(slack, team, folder, marks, is_quoted):
    aoki, iguchi, _ = team.people
    secret = slack.add_channel("keiei", [iguchi], private=True)
    original = slack.add_history(secret, {"user": iguchi, "text": COMPLAINTS[0]})
    preview = {"is_msg_unfurl": True, "channel_id": secret, "author_id": iguchi, "text": COMPLAINTS[0], **marks}
    async with running(slack, folder) as server:
        await slack.say(team.keiri, iguchi, "これです", attachments=[preview])
        assert bool(await quoted(slack, server, aoki)) == is_quoted and await quoted(slack, server, iguchi)
        await slack.delete(secret, original)
        assert bool(await quoted(slack, server, iguchi)) == is_quoted


@pytest.mark.parametrize("is_heard", [True, False])
async def test_a_channel_that_is_opened_again_waits_for_an_invitation(slack, team, folder, is_heard):
    first, *_ = complain(slack, team.keiri, (3, 2, 1))
    async with running(slack, folder) as server:
        await slack.archive(team.keiri)
        await settled(server)
        if is_heard:
            await slack.unarchive(team.keiri)
            await settled(server)
            assert await quoted(slack, server, team.aoki) == []
    await slack.unarchive(team.keiri)
    await slack.delete(team.keiri, first)
    assert await outcome(slack, team, folder) == ([], ALL)
    await slack.join(team.keiri, slack.bot_user)
    assert await outcome(slack, team, folder) == (ALL[1:], ALL[1:])


async def test_a_channel_is_neither_erased_nor_quoted_until_slack_says_why_naze_left(slack, team, folder, monkeypatch):
    monkeypatch.setattr("bot.slack.sync.synchronizer.PATIENCE", 0)
    complain(slack, team.keiri, (3, 2, 1))
    async with running(slack, folder) as server:
        slack.fail("conversations.info", times=None)
        await slack.archive(team.keiri)
        await slack.dm(team.aoki, "なぜ経費精算は面倒なのか?")
        assert not marks_in((await slack.next_post()).shown)
        slack.heal()
        await settled(server)
        assert await quoted(slack, server, team.aoki) == ALL


@pytest.mark.parametrize("how", ["remove_bot", "delete_channel"])
async def test_an_export_does_not_put_back_a_channel_that_naze_lost(slack, team, folder, naze, how):
    complain(slack, team.keiri, (3, 2, 1))
    export(slack, "export", team.keiri)
    await read_once(slack, folder)
    await getattr(slack, how)(team.keiri)
    await read_once(slack, folder)
    assert "Left out #keiri" in naze("import", "--share", "export").stdout
    assert await outcome(slack, team, folder) == ([], [])

    naze("forget", "--undo", "--channel", team.keiri)
    naze("import", "export")
    assert await outcome(slack, team, folder) == ([], ALL)


async def test_an_imported_channel_that_vanished_while_naze_was_down_stays_for_the_terminal(slack, team, folder, naze):
    complain(slack, team.keiri, (3, 2, 1))
    slack.channels[team.keiri].members.remove(slack.bot_user)
    naze("import", "--share", export(slack, "export", team.keiri))
    assert await outcome(slack, team, folder) == (ALL, ALL)
    await slack.delete_channel(team.keiri)
    assert await outcome(slack, team, folder) == ([], ALL)


async def test_a_chart_holds_no_withheld_message(slack, team, folder, naze):
    for number in range(12):
        slack.add_history(team.keiri, {"user": team.aoki, "text": "買収の予算を決めます", "ts": ago(50 - number / 99)})
    naze("import", export(slack, "export", team.keiri))
    slack.purge(team.keiri, 30)
    async with running(slack, folder):
        for request in ("いま", "流れ", "ダイジェスト 3か月"):
            assert "買収" not in (await ask(slack, team.keiri, team.aoki, request)).shown


async def test_the_free_plan_deletes_from_an_archived_channel_too(slack, team, folder):
    complain(slack, keiri := slack.add_channel("shiwake", team.people), (80, 20, 10))
    slack.plan = "free"
    async with running(slack, folder):
        await slack.archive(keiri)
    slack.now = lambda: time.time() + 300 * DAY
    async with running(slack, folder) as server:
        assert await quoted(slack, server, team.aoki) == list(MARKS[1:])


async def test_a_backup_of_an_archived_channel_that_has_since_been_used_is_not_quoted(slack, team, folder, naze):
    first, *_ = complain(slack, team.keiri, (3, 2, 1))
    async with running(slack, folder) as server:
        await slack.archive(team.keiri)
        await settled(server)
        naze("backup", "copy")
        await slack.unarchive(team.keiri)
        await slack.join(team.keiri, slack.bot_user)
        await settled(server)
        await slack.delete(team.keiri, first)
        await slack.archive(team.keiri)
    assert (await outcome(slack, team, folder))[0] == ALL[1:]
    restore("copy")
    assert (await outcome(slack, team, folder))[0] == []
