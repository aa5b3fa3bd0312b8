"""The operator's commands beside a running server."""

import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest

from bot.demo import WORKSPACE
from bot.views.slack import blocks
from tests.fake_slack import blocks as fake_blocks
from tests.fake_slack.posts import walk
from tests.slack.harness import COMPLAINTS, QUESTION, ask, files_holding, running, settled, stored


async def test_doctor_passes_a_good_installation(doctor, server):
    assert "naze is in 1 channel." in await doctor(fails=False)
    assert "naze serve --http" in await doctor(fails=False, SLACK_APP_TOKEN="")


async def test_doctor_has_slack_validate_each_kind_of_reply_with_none_of_the_teams_text(doctor, slack, team, server):
    assert "Slack accepts the layout of all 20 kinds" in await doctor(fails=False)
    sent = [json.loads(*args.values()) for method, args in slack.calls if method == "blocks.validate"]
    source = "".join(file.read_text() for file in Path(blocks.__file__).parent.glob("*.py"))

    assert {node["type"] for node in walk(sent) if "type" in node} >= set(re.findall(r'"type": "(\w+)"', source))
    assert "手がかり" in str(sent) and team.general not in str(sent) and not slack.posts


async def test_doctor_names_the_replies_whose_layout_slack_refuses(doctor, slack, team, monkeypatch):
    monkeypatch.delitem(fake_blocks.INLINE_FIELD, "link")
    report = await doctor()
    assert "layout of reasons: unsupported type 'link' at /blocks/1/" in report and "layout of help" not in report
    slack.fail("blocks.validate", times=None)
    assert "would not check the layout" in await doctor()


async def test_doctor_says_how_to_mend_each_fault(doctor, slack, store):
    slack.scopes.remove("files:write")
    store.database.path.chmod(0o644)
    store.facts.set("team", slack.other_team_id)
    report = await doctor(SLACK_APP_TOKEN="xapp-wrong")
    for advice in ("chmod 600", "another workspace", "scopes files:write", "connections:write", "/invite @naze"):
        assert advice in report
    assert "OAuth & Permissions" in await doctor(SLACK_BOT_TOKEN="xoxb-wrong")
    slack.fail("*", "service_unavailable", times=None)
    assert "Cannot reach Slack" in await doctor()


async def test_doctor_says_what_to_do_with_a_damaged_store(doctor, team, folder):
    folder.mkdir()
    (folder / "naze.sqlite3").write_text("not a database" * 100)
    report = await doctor()
    assert "Restore a backup" in report and "SLACK_BOT_TOKEN works" in report


async def test_status_shows_channels_digests_imports_and_an_example(slack, team, server, naze, tmp_path):
    await slack.command(team.general, team.aoki, "ダイジェスト 毎日 8:30")
    await settled(server)
    (tmp_path / "memo.txt").write_text("会議は長い。")
    naze("import", "memo.txt")
    report = " ".join(naze("status").stdout.split())
    for part in ("3 messages", "history read", "#general: 毎日 8:30", "1 document, terminal only", "naze why"):
        assert part in report


async def test_import_and_backup_run_while_messages_arrive(slack, team, folder, naze, tmp_path):
    def operate():
        naze("import", WORKSPACE)
        naze("backup", "copy.sqlite3")

    async with running(slack, folder) as server:
        await slack.delete(team.general, await slack.say(team.general, team.aoki, "zanzibarite"))
        await settled(server)
        operating, said = asyncio.create_task(asyncio.to_thread(operate)), list(COMPLAINTS)
        while not operating.done():
            said.append(f"{len(said)}件目の発言")
            await slack.say(team.general, team.aoki, said[-1])
        await operating
        assert await stored(server, team.general) == said and not server.context.store.database.faults()
        assert not [
            file for file in (folder, *folder.iterdir(), tmp_path / "copy.sqlite3") if file.stat().st_mode & 0o077
        ]

    (restored := tmp_path / "restored").mkdir()
    shutil.copy(tmp_path / "copy.sqlite3", restored / "naze.sqlite3")
    assert files_holding(restored, "件目の発言") and not files_holding(restored, "zanzibarite")
    async with running(slack, restored) as server:
        assert await stored(server, team.general) == said
        assert (await ask(slack, team.general, team.aoki, QUESTION)).links


def test_a_backup_never_overwrites_and_names_a_bad_place(naze, store):
    naze("backup", "copy.sqlite3")
    assert "already exists" in naze("backup", "copy.sqlite3", fails=True).said
    assert "Cannot write" in naze("backup", "nowhere/copy.sqlite3", fails=True).said


@pytest.mark.parametrize("command", [("backup", "copy.sqlite3"), ("forget", "--person", "U012345678")])
def test_a_command_in_the_wrong_folder_does_not_claim_success(naze, command):
    assert "There is no store" in naze(*command, fails=True).said
