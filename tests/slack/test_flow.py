import pytest

from bot.demo import LONG_THREAD
from tests.flow.test_flow import PARTY, PRINTER
from tests.slack.harness import ask, button, running, settled

PNG = b"\x89PNG"


async def test_a_thread_gets_its_topics_in_order_and_a_chart(slack, company):
    post = await ask(slack, company.general, company.member, "流れ", thread=LONG_THREAD)
    chart = await slack.next_post()

    places = [post.shown.index(topic) for topic in ("予算", "ノベルティ", "納期", "シフト")]
    assert places == sorted(places) and "再び" in post.shown and "最後は" in post.shown
    assert post.links[0].endswith(f"/p{LONG_THREAD.replace('.', '')}")
    assert chart.file.startswith(PNG) and chart.thread_ts == LONG_THREAD and "ノベルティ" in chart.alt_text


async def test_the_shortcut_charts_and_a_button_zooms(slack, company):
    await slack.shortcut(company.general, company.member, LONG_THREAD)
    post, _ = await slack.next_post(), await slack.next_post()
    await slack.press(post, company.member, button(post, "ノベルティ"))
    zoomed, chart = await slack.next_post(), await slack.next_post()

    assert "「ノベルティ」の話の中身" in zoomed.shown and "シフト" not in zoomed.shown
    assert chart.file.startswith(PNG) and chart.thread_ts == LONG_THREAD


async def test_chosen_terms_are_plotted_and_a_missing_one_is_named(slack, company):
    post = await ask(slack, company.general, company.member, "流れ 予算 納期 宇宙船", thread=LONG_THREAD)
    peaks = (await slack.next_post()).alt_text.partition("話題は")[0]

    assert "「予算」" in peaks and "「納期」" in peaks and "ノベルティ" not in peaks
    assert "「宇宙船」はこの範囲に出てきませんでした" in post.shown


async def test_a_channel_defaults_to_its_latest_active_day_and_takes_a_period(slack, company):
    default = await ask(slack, company.dev, company.member, "流れ")
    await slack.next_post()
    week = await ask(slack, company.dev, company.member, "流れ 今週")

    assert "〜" not in default.text and "#dev の話題の流れ（4/2" in default.text
    assert "4/20〜4/24" in week.shown and "決済エラー" in week.shown


async def test_a_permalink_works_privately_with_the_chart_in_a_dm(slack, company):
    link = f"<{slack.url}archives/{company.general}/p{LONG_THREAD.replace('.', '')}>"
    await slack.command(company.dev, company.member, f"流れ {link}")
    post, chart = await slack.next_post(), await slack.next_post()

    assert post.visible_to == company.member and "ノベルティ" in post.shown
    assert chart.channel == slack.dm_channel(company.member) and chart.file.startswith(PNG)


async def test_a_short_thread_says_so_and_offers_the_talk_around_it(slack, company):
    parent = await slack.say(company.dev, company.member, "お昼どうします?")
    post = await ask(slack, company.dev, company.member, "流れ", thread=parent)
    await slack.press(post, company.member, button(post, "前後"))

    assert "1件だけ" in post.shown
    assert "#dev の話題の流れ" in (await slack.next_post()).shown


async def test_now_in_a_channel_without_subjects(slack, team, folder):
    quiet = slack.add_channel("quiet", [team.aoki])
    async with running(slack, folder):
        assert "まだありません" in (await ask(slack, quiet, team.aoki, "いま")).shown


async def test_now_follows_the_talk(slack, team, server):
    assert "中心は「経費精算」" in (await ask(slack, team.general, team.aoki, "いま")).shown
    for person, text in zip(
        team.people, ("忘年会はどこにしますか", "忘年会は駅前がいいです", "それでいきましょう"), strict=True
    ):
        await slack.say(team.general, person, text)
    assert "中心は「忘年会」" in (await ask(slack, team.general, team.aoki, "いま")).shown


async def test_zooming_a_timeline_s_topic_leaves_out_the_thread_that_ran_beside_it(slack, team, folder):
    channel = slack.add_channel("soumu", team.people)
    async with running(slack, folder):
        parents = [await slack.say(channel, team.aoki, texts[0]) for texts in (PRINTER, PARTY)]
        for at in range(10):
            for parent, texts in zip(parents, (PRINTER, PARTY), strict=True):
                await slack.say(channel, team.people[at % 3], texts[1 + at % 5], thread=parent)
        post, _ = await ask(slack, channel, team.aoki, "流れ"), await slack.next_post()
        await slack.press(post, team.aoki, button(post, "複合機"))
        zoomed = await slack.next_post()

    assert "11件" in zoomed.shown and "忘年会" not in zoomed.shown


@pytest.mark.parametrize("typed", ["流れ", "いま", "なんで？"])
async def test_a_flood_of_bots_hides_nobody(slack, company, typed):
    for second, subject in enumerate(["棚卸し"] * 12 + ["ビルド"] * 160):
        poster = {"user": company.member} if second < 12 else {"bot_id": "BCI", "subtype": "bot_message"}
        message = {**poster, "text": f"{subject}が遅い", "ts": f"{slack.now() - 200 + second:.6f}"}
        slack.add_history(company.sales, message)
    company.server.sync.want(after_gap=True)
    await settled(company.server)
    assert "棚卸し" in (await ask(slack, company.sales, slack.channels[company.sales].members[0], typed)).shown
