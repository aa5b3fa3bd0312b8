import json

import pytest

from tests.fake_judge import choosing
from tests.slack.harness import COMPLAINTS, QUESTION, ask, ask_privately, button, running, settled

PNG = b"\x89PNG"


async def test_a_mention_is_answered_once_in_its_thread_with_linked_quotes(slack, team, server):
    asked = await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
    post = await slack.next_post()
    await settled(server)

    assert slack.posts == [post]
    assert (post.channel, post.thread_ts, post.visible_to) == (team.general, asked, None)
    assert "領収書を一枚ずつ台紙に貼らないといけない" in post.shown
    assert "青木 · #general" in post.shown
    assert f"{slack.url}archives/{team.general}/p{team.said[0].replace('.', '')}" in post.links
    assert not post.pings and not post.unfurls


async def test_the_slash_command_answers_privately_and_can_share(slack, team, server):
    await slack.command(team.general, team.aoki, QUESTION)
    private = await slack.next_post()
    await slack.press(private, team.aoki, button(private, "共有"))
    shared = await slack.next_post()

    assert private.visible_to == team.aoki and "領収書" in private.shown
    assert shared.visible_to is None and shared.channel == team.general and "領収書" in shared.shown


async def test_a_dm_is_answered_and_never_stored(slack, team, server):
    await slack.dm(team.aoki, "経費精算は印鑑を押しに行かないといけないから面倒")
    await slack.next_post()
    await slack.dm(team.aoki, QUESTION)
    post = await slack.next_post()

    assert post.channel == slack.dm_channel(team.aoki) and "領収書" in post.shown and "印鑑" not in post.shown


async def test_http_mode_answers_too(slack, team, folder):
    async with running(slack, folder, over_http=True):
        assert "領収書" in (await ask(slack, team.general, team.aoki, QUESTION)).shown


async def test_quoted_markup_stays_text(slack, team, server):
    text = f"<!channel> <@{team.people[1]}> 経費精算は *毎回* 手入力しないといけないから面倒 &lt;!here&gt; @everyone"
    await slack.say(team.general, team.people[2], text)
    post = await ask(slack, team.general, team.aoki, QUESTION)
    echoed = await ask(slack, team.general, team.aoki, "なぜ&lt;!channel&gt;は便利なのか")

    assert "@channel @井口 経費精算は 毎回 手入力" in post.shown
    assert not post.pings and not echoed.pings


async def test_no_reasons_says_whether_the_object_came_up(slack, team, server):
    await slack.say(team.general, team.aoki, "社員食堂は何時まででしたっけ")
    came_up = await ask(slack, team.general, team.aoki, "なぜ社員食堂は人気なのか")
    never = await ask(slack, team.general, team.aoki, "なぜ複合機はうるさいのか")

    assert "「社員食堂」の話は出ていますが、理由までは" in came_up.shown and not came_up.links
    assert "「複合機」についての発言は見つかりませんでした" in never.shown


async def test_an_earlier_question_is_not_evidence(slack, team, server):
    await ask(slack, team.general, team.aoki, "なぜ複合機はうるさいのか")
    assert "発言は見つかりませんでした" in (await ask(slack, team.general, team.aoki, "なぜ複合機はうるさいのか")).shown


async def test_impressions_lead_to_reasons(slack, team, server):
    listed = await ask(slack, team.general, team.aoki, "経費精算の印象")
    await slack.press(listed, team.aoki, button(listed, "面倒"))
    answer = await slack.next_post()

    assert answer.thread_ts == listed.thread_ts and "領収書" in answer.shown


async def test_impressions_say_what_is_missing_and_fall_back_on_discussions(slack, team, server):
    listed = await ask(slack, team.general, team.aoki, "経費精算のいいところは？")
    await slack.say(team.general, team.aoki, "新しい複合機は3階に置きました")
    unjudged = await ask(slack, team.general, team.aoki, "複合機の評判")

    assert "よいという声は見つかりませんでした" in listed.shown and "面倒（2人）" in listed.shown
    assert "評価や不満は見つかりませんでした" in unjudged.text and "3階" in unjudged.shown


async def test_buttons_give_more_quotes_and_the_picture(slack, company):
    post = await ask(slack, company.dev, company.member, QUESTION)
    await slack.press(post, company.member, button(post, "引用をもっと"))
    more = await slack.next_post()
    await slack.press(post, company.member, button(post, "図で見る"))
    _, picture = await slack.next_post(), await slack.next_post()

    assert more.visible_to == company.member and not more.replaces and len(more.links) > len(post.links)
    assert picture.file.startswith(PNG) and picture.thread_ts == post.thread_ts and "経費精算" in picture.alt_text


async def test_a_question_can_be_narrowed_by_channel_and_period(slack, company):
    in_sales = await ask(slack, company.dev, company.member, f"<#{company.sales}|sales> {QUESTION}")
    last_week = await ask(slack, company.dev, company.member, f"先週 {QUESTION}")

    assert in_sales.links and all(company.sales in link for link in in_sales.links)
    assert "4/13〜4/19" in last_week.shown
    assert last_week.links and all(1776006000 <= int(link.split("/p")[1][:10]) < 1776610800 for link in last_week.links)


async def test_what_cannot_be_searched_for_gets_advice(slack, team, server):
    assert "@naze 流れ" in (await ask(slack, team.general, team.aoki, "ヘルプ")).shown
    assert "読み取れませんでした" in (await ask_privately(slack, slack.dm_channel(team.aoki), team.aoki, "なぜ?")).shown
    assert "200文字以内" in (await ask(slack, team.general, team.aoki, "あ" * 3000)).shown


async def test_a_double_click_shares_once(slack, team, server):
    post = await ask_privately(slack, team.general, team.aoki, QUESTION)
    for _ in range(2):
        await slack.press(post, team.aoki, button(post, "共有"))
    await settled(server)
    assert [post.visible_to for post in slack.posts] == [team.aoki, None]


async def test_buttons_work_in_a_dm_between_two_people(slack, team, server):
    pair = slack.add_channel("pair", team.people[:2], id="D0HUMANS1", private=True, with_bot=False)
    post = await ask_privately(slack, pair, team.aoki, QUESTION)
    await slack.press(post, team.aoki, post.buttons[0])
    more = await slack.next_post()
    assert more.visible_to == team.aoki and not slack.refusals


async def test_outsiders_and_new_members_are_quoted_by_name(slack, team, server):
    for name, is_external, text in zip(("外山", "新井"), (True, False), COMPLAINTS, strict=False):
        person = slack.add_user(name, external=is_external)
        await slack.join(team.general, person)
        await slack.say(team.general, person, text)
        await server.sync.names.read_newcomers()
        assert server.context.store.read.people()[person] == name


async def test_a_pasted_password_is_repeated_nowhere(slack, team, folder):
    secret = "Komorebi2026x"
    channel = slack.add_channel("infra", team.people)
    async with running(slack, folder):
        for at in range(12):
            text = f"管理画面はパスワードが {secret} のままなので危ないです" if at % 2 else f"管理画面のPW: {secret}"
            await slack.say(channel, team.people[at % 3], text)
        await ask(slack, team.general, team.aoki, "なぜ管理画面は危ないのか")
        for request in ("いま", "ダイジェスト 今日", "流れ"):
            await ask(slack, channel, team.aoki, request)

    shown = " ".join(f"{post.text} {post.shown} {post.alt_text}" for post in slack.posts)
    assert "●●●● のまま" in shown and secret.casefold() not in shown.casefold()


async def test_a_judge_chooses_the_quotes_and_its_failure_is_said(slack, team, folder, judge, caplog):
    caplog.set_level("DEBUG", "bot")
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_KEY="k-123"):
        judge.decide = choosing(("パソコン", "会社のパソコンからしか申請できない"))
        judged = await ask(slack, team.general, team.aoki, QUESTION)
        judge.decide = lambda _: (500, "")
        alone = await ask(slack, team.general, team.aoki, QUESTION)

    assert "1. 会社のパソコンからしか申請できない" in judged.shown and "LLM が選びました" in judged.shown
    assert "LLM なしで答えました" in alone.shown and "領収書" in alone.shown
    assert QUESTION in judge.cases[0] and "k-123" not in caplog.text and "領収書" not in caplog.text


@pytest.mark.parametrize(
    "typed", ["なぜデプロイは遅いの?", "展示会の日程は?", "経費精算の印象", "ダイジェスト #dev 先週"]
)
async def test_the_terminal_gets_the_quotes_that_slack_does(slack, company, naze, typed):
    for channel in slack.channels.values():
        channel.members += [company.member] * (company.member not in channel.members)
    await slack.dm(company.member, typed)
    links = (await slack.next_post()).links
    reply = json.loads(naze("ask", "--json", "--now", "2026-04-24T18:00", typed).stdout)
    assert links and [url for quote in reply["quotes"] for url in (*quote["links"], quote["url"])] == links
