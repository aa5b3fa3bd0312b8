import pytest

from bot.demo import LONG_THREAD
from tests.fake_judge import numbers_of
from tests.flow.test_flow import PARTY, PRINTER
from tests.flow.test_summaries import BACKUP, summary
from tests.slack.harness import ask, button, running, settled

PNG = b"\x89PNG"


async def test_a_thread_gets_its_topics_in_order_and_a_chart(slack, company):
    post = await ask(slack, company.general, company.member, "流れ", thread=LONG_THREAD)
    chart = await slack.next_post()

    places = [post.shown.index(topic) for topic in ("予算", "ノベルティ", "納期", "シフト")]
    assert places == sorted(places) and "再び" in post.shown and "発端" in post.shown
    assert post.links[0].endswith(f"/p{LONG_THREAD.replace('.', '')}")
    assert chart.file.startswith(PNG) and chart.thread_ts == LONG_THREAD and "ノベルティ" in chart.alt_text


async def said_in_a_thread(slack, team, texts):
    parent = await slack.say(team.general, team.aoki, texts[0])
    replies = [
        await slack.say(team.general, team.people[at % 3], text, thread=parent) for at, text in enumerate(texts[1:])
    ]
    return parent, replies


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("まとめて", ["終わらない", "どうでしょうか", "ことにしました", "明日やって"]),
        ("結論だけ教えて", ["ことにしました", "終わらない", "どうでしょうか", "明日やって"]),
        ("TODOと担当は？", ["明日やって", "終わらない", "どうでしょうか", "ことにしました"]),
    ],
)
async def test_a_summary_leads_with_the_part_that_was_asked_for(slack, team, server, typed, order):
    parent, _ = await said_in_a_thread(slack, team, BACKUP)
    post, chart = await ask(slack, team.general, team.aoki, typed, thread=parent), await slack.next_post()

    assert sorted(order, key=post.shown.index) == order and "助かりました" not in post.shown
    assert "結論は" in chart.alt_text and "話題になる見込み" in chart.alt_text


@pytest.mark.parametrize("typed", ["まとめて", "流れ"])
async def test_a_conclusion_that_nobody_stated_is_only_a_candidate_in_the_chart_too(slack, team, server, typed):
    parent, _ = await said_in_a_thread(
        slack, team, [*BACKUP[:7], "了解です", "古いログを対象から外しました", BACKUP[9]]
    )
    post, chart = await ask(slack, team.general, team.aoki, typed, thread=parent), await slack.next_post()
    assert "結論の候補" in post.shown and "外しました" in post.shown and "結論の候補は" in chart.alt_text
    assert "10件すべてが①の話題です" in post.shown


async def test_a_short_thread_is_summed_up_and_says_that_it_lacks_what_was_asked_for(slack, team, server):
    parent, _ = await said_in_a_thread(slack, team, BACKUP[:4])
    post = await ask(slack, team.general, team.aoki, "TODOと担当は？", thread=parent)
    assert "引き受けた発言は見つかりませんでした" in post.shown and "差分バックアップ" in post.shown


async def test_in_a_channel_a_conclusion_is_that_of_the_latest_discussion(slack, team, server):
    await said_in_a_thread(slack, team, BACKUP)
    post = await ask(slack, team.general, team.aoki, "上の議論の結論だけちょうだい")
    assert "直近の議論" in post.shown and "ことにしました" in post.shown and "経費精算" not in post.shown


async def test_the_llm_sums_up_without_what_was_deleted_in_a_gap_and_its_failure_is_said(slack, team, folder, judge):
    async with running(slack, folder) as server:
        parent, replies = await said_in_a_thread(slack, team, BACKUP[:8])
        await settled(server)
    await slack.delete(team.general, replies[2])
    judge.decide = lambda case: summary(
        case, conclusions=[{"sentence": numbers_of(case, "復元")[0], "status": "other"}]
    )
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_FOR="flow"):
        judged = await ask(slack, team.general, team.aoki, "結論だけ教えて", thread=parent)
        judge.decide = lambda _: (500, "")
        alone = await ask(slack, team.general, team.aoki, "結論だけ教えて", thread=parent)

    assert "復元の時間" in judged.shown and "LLM を使って" in judged.shown and "ログの容量" not in "".join(judge.cases)
    assert "ことにしました" in alone.shown and "LLM なしで" in alone.shown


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
    assert "4/20〜4/24" in week.shown and "決済エラー" in week.shown and "55件すべてが" in week.shown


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
