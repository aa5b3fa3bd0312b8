"""Who may see what, case by case."""

import pytest

from bot.demo import WORKSPACE
from bot.slack import access
from engine.store.privacy.audience import OPERATOR
from tests.fake_slack.posts import flatten
from tests.slack.harness import QUESTION, ask, ask_privately, button, forge, running, settled

SECRET = "経費精算は買収の準備で監査が厳しいから面倒"
WHY = {"job": "why", "object": "経費精算", "impression": "面倒"}


@pytest.fixture
def board(slack, team):
    """A private channel of 青木 and 井口."""
    board = slack.add_channel("board", team.people[:2], private=True)
    slack.add_history(board, {"user": team.aoki, "text": SECRET})
    return board


@pytest.fixture
def lobby(slack, team):
    return slack.add_channel("lobby", team.people)


def draws_on(post, channel):
    return any(channel in link for link in post.links)


async def test_a_private_answer_is_worked_out_again_when_shared(slack, team, board, server):
    private = await ask_privately(slack, team.general, team.aoki, QUESTION)
    await slack.press(private, team.aoki, button(private, "共有"))
    shared = await slack.next_post()

    assert "買収" in private.shown
    assert draws_on(shared, team.general) and not shared.visible_to and "買収" not in str(shared)


@pytest.mark.parametrize("kind", ["guest", "external", "connect", "demoted"])
async def test_a_channel_with_other_readers_draws_on_itself_alone(slack, team, lobby, server, kind):
    assert draws_on(await ask(slack, lobby, team.aoki, QUESTION), team.general)
    if kind == "connect":
        await slack.share(lobby)
    elif kind == "demoted":
        await slack.make_guest(team.people[2])
    else:
        await slack.join(lobby, slack.add_user("客", **{kind: True}))
    post = await ask(slack, lobby, team.aoki, QUESTION)
    assert not post.links and "このチャンネルの発言だけから" in post.shown


@pytest.mark.parametrize("team_id", ["T00000003", None])
@pytest.mark.parametrize(("is_ours", "is_guest"), [(True, False), (True, True), (False, False)])
async def test_on_enterprise_grid_any_of_a_members_workspaces_counts(
    slack, team, lobby, server, team_id, is_ours, is_guest
):
    await slack.join(lobby, person := slack.add_user("兼務", guest=is_guest))
    teams = ["T00000003", *([slack.team_id] if is_ours else [])]
    slack.users[person] |= {"team_id": team_id, "enterprise_user": {"enterprise_id": "E00000001", "teams": teams}}
    shared = await ask(slack, lobby, team.aoki, QUESTION)
    await slack.dm(person, QUESTION)

    for post in (shared, await slack.next_post()):
        assert draws_on(post, team.general) == (is_ours and not is_guest) == ("発言だけから" not in post.shown)


async def test_a_deactivated_guest_reads_nothing_until_reactivated(slack, team, lobby, server):
    await slack.join(lobby, guest := slack.add_user("客", guest=True))
    await slack.deactivate(guest)
    assert (await ask(slack, lobby, team.aoki, QUESTION)).links
    slack.users[guest]["deleted"] = False
    await slack.send_event({"type": "user_change", "user": slack.users[guest]})
    assert not (await ask(slack, lobby, team.aoki, QUESTION)).links


async def test_unsharing_widens_it_again(slack, team, lobby, server):
    await slack.share(lobby)
    await ask(slack, lobby, team.aoki, QUESTION)
    await slack.unshare(lobby)
    assert draws_on(await ask(slack, lobby, team.aoki, QUESTION), team.general)


async def test_a_guest_gets_only_their_own_channels(slack, team, board, server):
    await slack.join(board, guest := slack.add_user("客", guest=True))
    post = await ask_privately(slack, board, guest, QUESTION)
    assert draws_on(post, board) and not draws_on(post, team.general)


async def test_a_channel_made_private_is_left_out_at_once(slack, team, lobby, server):
    assert (await ask(slack, lobby, team.aoki, QUESTION)).links
    await slack.make_private(team.general)
    assert not (await ask(slack, lobby, team.aoki, QUESTION)).links


async def test_a_missed_change_counts_once_the_cache_expires(slack, team, lobby, server, monkeypatch):
    assert access._CACHE_SECONDS <= 60
    assert (await ask(slack, lobby, team.aoki, QUESTION)).links
    with slack.withholding():
        await slack.make_private(team.general)
    monkeypatch.setattr(access, "_CACHE_SECONDS", 0)
    assert not (await ask(slack, lobby, team.aoki, QUESTION)).links


async def test_a_member_who_left_gets_nothing_from_an_old_button(slack, team, board, server):
    before = await ask_privately(slack, team.general, team.aoki, "経費精算の印象")
    await slack.press(before, team.aoki, button(before, "面倒"))
    assert draws_on(await slack.next_post(), board)
    await slack.leave(board, team.aoki)
    await slack.press(before, team.aoki, button(before, "面倒"))
    assert not draws_on(await slack.next_post(), board)


@pytest.mark.parametrize("method", ["conversations.info", "conversations.members", "users.info", "users.conversations"])
async def test_what_slack_does_not_confirm_is_left_out(slack, team, lobby, server, method):
    slack.fail(method, times=None)
    post = await ask(slack, lobby, team.aoki, QUESTION)
    assert not post.links and "確認できなかった" in post.shown


async def test_an_exported_private_channel_needs_slack_to_confirm_the_member(slack, team, folder, naze):
    naze("import", WORKSPACE)
    async with running(slack, folder) as server:
        [keiei] = [held.channel for held in server.context.store.inventory.channels(OPERATOR) if held.name == "keiei"]
        slack.add_channel("keiei", [team.aoki], id=keiei, private=True, with_bot=False)
        assert "参照できません" in (await ask_privately(slack, team.general, team.aoki, f"いま <#{keiei}>")).shown
        await slack.join(keiei, slack.bot_user)
        await slack.next_post()
        assert "参照できません" not in (await ask_privately(slack, team.general, team.aoki, f"いま <#{keiei}>")).shown
        assert "参照できません" in (await ask_privately(slack, team.general, team.people[1], f"いま <#{keiei}>")).shown


@pytest.mark.parametrize("job", ["why", "quotes", "graph", "impressions", "flow", "around", "zoom", "now"])
async def test_a_forged_button_cannot_name_a_private_channel(slack, team, board, server, job):
    await forge(slack, team.general, team.people[2], "ask", WHY | {"job": job, "channels": [board]})
    assert "参照できません" in (await slack.next_post()).shown


async def test_a_forged_button_cannot_post_where_its_presser_is_not(slack, team, board, server):
    await forge(slack, board, team.people[2], "share", WHY)
    post = await slack.next_post()
    assert post.visible_to == team.people[2] and not draws_on(post, board)


@pytest.mark.parametrize("value", ["", "[]", {"job": "post_digest"}, {"job": "set_digest"}, WHY | {"thread": "x"}])
async def test_a_senseless_button_is_ignored(slack, team, server, value):
    await forge(slack, team.general, team.aoki, "ask", value)
    await settled(server)
    assert not slack.posts


async def test_a_thread_with_no_channel_is_disregarded(slack, team, server):
    await forge(slack, team.general, team.aoki, "ask", WHY | {"thread": team.said[0]})
    assert (await slack.next_post()).links


async def test_the_home_shows_each_member_their_own_channels_and_digests(slack, team, board, server):
    await slack.command(board, team.aoki, "ダイジェスト 毎日 8:30")
    await settled(server)
    for person in team.people:
        await slack.open_home(person)
    await settled(server)
    inside, outside = (flatten(slack.homes[person]["blocks"]) for person in team.people[1:])

    assert f"<#{board}>　1件" in inside and "毎日 8:30" in inside
    assert f"<#{team.general}>　3件" in outside and "@naze 流れ" in outside and board not in outside


async def test_a_new_status_does_not_have_the_readers_looked_up_again(slack, team, server):
    await ask(slack, team.general, team.aoki, QUESTION)
    slack.fail("users.info", "internal_error")
    await slack.send_event({"type": "user_change", "user": slack.users[team.aoki]})
    await ask(slack, team.general, team.aoki, QUESTION)
    assert not slack.refusals
