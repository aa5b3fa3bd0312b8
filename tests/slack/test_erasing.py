"""Deleted, forgotten, expired and excluded text leaves the disk and stays away."""

import json
import time
from functools import partial

import pytest

from bot.slack import maintenance
from engine.period import DAY
from engine.store.inbox import Inbox
from tests.slack.exports import ago
from tests.slack.harness import COMPLAINTS, QUESTION, ask, files_holding, running, settled, stored, until
from tests.store.test_forgetting import restore

WORD = "zanzibarite"  # in Latin letters, so that the index and the word table hold these very bytes
SECRET = f"{WORD} の買収は来月です"


async def test_deleted_and_edited_text_leaves_the_disk_within_a_day(slack, team, server, folder):
    await maintenance.clean_up(server.context)
    deleted, edited = [await slack.say(team.general, team.aoki, SECRET) for _ in range(2)]
    await settled(server)
    await slack.delete(team.general, deleted)
    await slack.edit(team.general, edited, "訂正します")
    await settled(server)
    assert files_holding(folder, WORD)

    slack.now = lambda: time.time() + DAY * 0.9
    await maintenance.clean_up(server.context)
    assert not files_holding(folder, WORD) and not files_holding(folder, "買収")


@pytest.mark.parametrize(
    ("option", "name", "left"), [("--channel", "general", ()), ("--person", "青木", COMPLAINTS[1:])]
)
async def test_forget_beside_a_server_erases_for_good_until_undone(slack, team, folder, naze, option, name, left):
    async with running(slack, folder) as server:
        await slack.say(team.general, team.aoki, SECRET)
        await settled(server)
        assert files_holding(folder, WORD)
        assert f"Erased {4 - len(left)} messages" in naze("forget", option, name).stdout
        assert not [gone for gone in (WORD, "買収", "台紙") if files_holding(folder, gone)]
        await slack.say(team.general, team.aoki, "その後の発言")
        assert await stored(server, team.general) == list(left)
    async with running(slack, folder) as server:
        assert await stored(server, team.general) == list(left)

    naze("forget", "--undo", option, name if option == "--channel" else team.aoki)
    async with running(slack, folder) as server:
        assert SECRET in await stored(server, team.general)


async def test_forget_reaches_what_a_stopped_server_left_waiting(slack, team, folder, naze):
    async with running(slack, folder):
        pass
    inbox = Inbox(folder)
    inbox.add_event(json.dumps({"type": "message", "channel": team.general, "user": team.aoki, "text": SECRET}))
    inbox.add_request("key", json.dumps({"person": team.aoki, "typed": SECRET}), time.time())
    inbox.database.close()
    naze("forget", "--person", team.aoki)

    assert not files_holding(folder, WORD)
    async with running(slack, folder) as server:
        assert await stored(server, team.general) == list(COMPLAINTS[1:])


async def test_a_forgotten_export_leaves_no_trace(slack, team, folder, naze, tmp_path):
    said = slack.add_history(team.general, {"user": team.aoki, "text": SECRET})
    (tmp_path / "export/general").mkdir(parents=True)
    (tmp_path / "export/channels.json").write_text(json.dumps([{"id": team.general, "name": "general"}]))
    (tmp_path / "export/general/2026-04-01.json").write_text(json.dumps([slack.channels[team.general].view(said)]))
    (tmp_path / "memo.txt").write_text(SECRET)
    naze("import", "export", "memo.txt")
    await slack.delete(team.general, said)
    assert "1 message" in naze("forget", "--import", "export").stdout
    assert "1 document" in naze("forget", "--import", "memo.txt").stdout

    async with running(slack, folder) as server:
        assert await stored(server, team.general) == list(COMPLAINTS)
    assert not files_holding(folder, WORD)


@pytest.mark.parametrize(
    "arguments",
    [(), ("--channel", "nowhere"), ("--person", "誰か"), ("--import", "none"), ("--undo", "--person", "U012345678")],
)
def test_forget_refuses_what_it_does_not_know(naze, store, arguments):
    assert naze("forget", *arguments, fails=True).said


async def test_retention_erases_old_text_and_never_stores_it_again(slack, team, folder):
    slack.add_history(team.general, {"user": team.aoki, "text": SECRET, "ts": f"{time.time() - 40 * DAY:.6f}"})
    async with running(slack, folder) as server:
        assert SECRET in await stored(server, team.general)
    async with running(slack, folder, NAZE_RETENTION_DAYS="30") as server:
        await maintenance.clean_up(server.context)
        assert await stored(server, team.general) == list(COMPLAINTS) and not files_holding(folder, WORD)


async def test_an_excluded_channel_is_erased_never_read_and_told_so(slack, team, folder):
    jinji = slack.add_channel("jinji", team.people, with_bot=False)
    async with running(slack, folder):
        pass
    async with running(slack, folder, NAZE_EXCLUDE_CHANNELS=f"#jinji, {team.general}") as server:
        await slack.join(jinji, slack.bot_user)
        await slack.say(jinji, team.aoki, SECRET)
        assert not await stored(server, jinji) and not await stored(server, team.general)
        await maintenance.clean_up(server.context)
        assert not files_holding(folder, WORD) and not files_holding(folder, "台紙")
    assert "読み込みません" in slack.posts[0].shown


@pytest.mark.parametrize("by_name", [True, False])
async def test_an_excluded_channel_stays_so_under_a_new_name_and_id(slack, team, folder, by_name):
    async with running(slack, folder, NAZE_EXCLUDE_CHANNELS="general" if by_name else team.general) as server:
        await slack.rename(team.general, "zentai")
        await settled(server)
        channel = await slack.change_id(team.general)
        await settled(server)
        await slack.say(channel, team.aoki, "給与改定の件です")
        assert await stored(server, channel) == []
        assert not files_holding(folder, json.dumps("給与改定").strip('"'))  # as the inbox would spell it
        assert "管理者の設定" in str((await ask(slack, channel, team.aoki, "流れ")).blocks)
    async with running(slack, folder) as server:
        assert "給与改定の件です" in await stored(server, channel)


async def test_a_server_on_a_restored_backup_does_not_read_a_forgotten_person_back(slack, team, folder, naze):
    slack.add_history(team.general, {"user": team.aoki, "text": SECRET})
    async with running(slack, folder) as server:
        await settled(server)
        naze("backup", "copy")
    naze("forget", "--person", "青木")
    restore("copy")
    async with running(slack, folder) as server:
        assert await stored(server, team.general) == list(COMPLAINTS[1:]) and not files_holding(folder, WORD)


async def test_undoing_rereads_every_thread_only_for_a_forgotten_person(slack, team, folder, naze):
    await slack.say(team.general, team.people[1], "返信です", thread=team.said[0])
    slack.add_channel("himitsu", team.people)
    async with running(slack, folder) as server:
        signatures = partial(server.context.store.memberships.signatures, team.general)
        naze("forget", "--undo", "--person", "井口", fails=True)
        naze("forget", "--channel", "himitsu")
        naze("forget", "--undo", "--channel", "himitsu")
        assert signatures()
        naze("forget", "--person", "井口")
        naze("forget", "--undo", "--person", "井口")
    async with running(slack, folder) as server:
        assert "返信です" in await stored(server, team.general)


async def test_a_backup_on_a_new_machine_answers_nothing_twice(slack, team, folder, naze, tmp_path):
    (new := tmp_path / "new").mkdir()
    async with running(slack, folder) as server:
        await until(lambda: server.context.store.facts.get("dms_read_until"))
        naze("backup", new / "naze.sqlite3")
        await ask(slack, team.general, team.aoki, QUESTION)
        await slack.dm(team.aoki, QUESTION)
        await settled(server)
    missed = await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
    slack.now, restarted = lambda: time.time() + 7200, time.time()
    async with running(slack, new) as server:
        await until(lambda: float(server.context.store.facts.get("dms_read_until")) >= restarted)
        await settled(server)
    assert [post.thread_ts for post in slack.posts[2:]] == [missed]


async def test_retention_keeps_a_young_reply_to_an_expired_message(slack, team, folder):
    parents = [slack.add_history(team.general, {"user": team.aoki, "text": SECRET, "ts": ago(age)}) for age in (50, 60)]
    await slack.say(team.general, team.aoki, "新しい返信", thread=parents[0])
    await slack.say(team.general, team.aoki, "古い返信", thread=parents[1], ts=ago(59))
    async with running(slack, folder, NAZE_RETENTION_DAYS="30") as server:
        assert await stored(server, team.general) == [*COMPLAINTS, "新しい返信"]
    assert not files_holding(folder, WORD) and parents[1] not in str(slack.calls)
