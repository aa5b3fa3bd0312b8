import json
from threading import current_thread

import pytest

from bot.requests import classifier, understanding
from bot.slack.replies import status
from bot.slack.replies.entries import message_key
from tests.fake_judge import numbers_of
from tests.slack.harness import QUESTION, ask, ask_privately, button, files_holding, running, settled, stored, until


async def say(slack, channel, person, text, thread):
    await slack.say(channel, person, text, thread=thread)
    return await slack.next_post()


async def dm(slack, person, text, thread=None):
    await slack.dm(person, text, thread=thread)
    return await slack.next_post()


async def test_a_thread_goes_on_without_a_mention(slack, company):
    first = await ask(slack, company.dev, company.member, "なんでデプロイって遅いの?")

    async def then(text):
        return await say(slack, company.dev, company.member, text, first.thread_ts)

    more, detail = await then("ありがとう！他には？"), await then("もっと詳しく")
    lately, elsewhere, other = await then("先週だと？"), await then("#general だと？"), await then("じゃあ経費精算は？")

    assert more.links and not set(more.links) & set(first.links)
    assert "前後のやり取り" in detail.shown and more.links[0] in detail.links
    assert "デプロイ" in lately.text and "範囲: 4/13〜4/19" in lately.shown
    assert f"範囲: <#{company.general}> 4/13〜4/19" in elsewhere.shown
    assert "経費精算" in other.text and "範囲:" in other.shown
    assert not [text for text in await stored(company.server, company.dev) if "他には" in text or "じゃあ経費" in text]


async def test_a_follow_up_steps_from_the_last_period_and_keeps_the_subject(slack, company):
    await dm(slack, company.member, "先週、経費精算について何か言ってた？")
    assert "4/6〜4/12" in (await dm(slack, company.member, "その前の週は？")).shown
    assert "4/6〜4/19" in (await dm(slack, company.member, "先週のも入れて")).shown
    await dm(slack, company.member, "展示会って誰が担当？")
    assert "「展示会 看板" in (await dm(slack, company.member, "その看板っていつ届くの？")).text
    assert (
        "「展示会」に関係しそうな、西村さんの" in (await dm(slack, company.member, "西村さんはなんて言ってた？")).text
    )
    assert "「展示会」について、「中止にする」" in (await dm(slack, company.member, "なんで中止にするんですか？")).text


async def test_further_leads_repeat_neither_message_of_an_earlier_lead(slack, company):
    first = await ask(slack, company.dev, company.member, "なぜ経費精算は高いのか")
    more = await say(slack, company.dev, company.member, "他には？", first.thread_ts)

    assert "手がかり" in first.text and len(first.links) > 3 and more.links
    assert len({*first.links, *more.links}) == len(first.links) + len(more.links)


async def test_short_questions_in_a_thread_keep_its_subject(slack, company):
    thread = (await ask(slack, company.dev, company.member, "デプロイの評判は？")).thread_ts
    why = await say(slack, company.dev, company.member, "なんで？", thread)
    when = await say(slack, company.dev, company.member, "それっていつから？", thread)
    remedy = await ask(slack, company.dev, company.member, "対策は出てる？", thread=thread)
    alone = await ask(slack, company.dev, company.member, "予算", thread=thread)
    await dm(slack, company.member, "展示会って誰が担当？")

    assert "「展示会 予算」" in (await dm(slack, company.member, "予算は？")).text
    assert "「デプロイ」について、「遅い」" in why.text
    assert "「デプロイ」" in when.text and "「デプロイ 対策」" in remedy.text and "「予算」" in alone.text


async def test_a_dm_goes_on_and_is_never_stored(slack, company, folder):
    asked = await slack.dm(company.member, "社員食堂と鯖缶祭り")
    await slack.next_post()
    await dm(slack, company.member, QUESTION)
    await dm(slack, company.member, "ありがとう")

    assert "「デプロイ」について、「面倒」" in (await dm(slack, company.member, "じゃあデプロイは？")).text
    assert "「デプロイ」" in (await dm(slack, company.member, "それみんなどう思ってる？")).text
    assert "「展示会の日程」" in (await dm(slack, company.member, "展示会の日程は？")).text
    assert "鯖缶祭り" in (await dm(slack, company.member, "他には？", thread=asked)).text
    await settled(company.server)
    company.server.context.inbox.tidy(0)
    assert not files_holding(folder, "鯖缶祭り")


async def test_naze_keeps_out_of_people_s_talk(slack, team, server):
    aoki, iguchi, _ = team.people
    await slack.say(team.general, iguchi, "他には？", thread=team.said[0])
    answer = await ask(slack, team.general, aoki, QUESTION)
    await slack.say(team.general, aoki, "勤怠入力も", thread=answer.thread_ts)
    for person, text in ((iguchi, "じゃあ来週は？"), (iguchi, "私は承認がつらいです"), (aoki, "他には？")):
        await slack.say(team.general, person, text, thread=answer.thread_ts)
    await settled(server)

    assert slack.posts == [answer]
    assert (await stored(server, team.general)).count("他には？") == 2
    assert "経費精算" in (await ask(slack, team.general, aoki, "他には？", thread=answer.thread_ts)).text


@pytest.mark.parametrize("follow_up", ["もっと詳しく", "他には？", "今週だと？"])
async def test_a_follow_up_works_access_out_again(slack, team, server, follow_up):
    other = slack.add_channel("other", list(team.people))
    await slack.join(other, slack.bot_user)
    await slack.next_post()
    answer = await ask(slack, other, team.aoki, QUESTION)
    await slack.join(other, slack.add_user("客", guest=True))
    post = await say(slack, other, team.aoki, follow_up, answer.thread_ts)

    assert "領収書" in answer.shown and not post.links


async def test_a_shared_answer_goes_on_and_tells_no_more_than_it_shows(slack, team, server):
    private = await ask_privately(slack, team.general, team.aoki, "正直なんで経費精算は面倒なんでしょうか")
    await slack.press(private, team.aoki, button(private, "共有"))
    shared = await slack.next_post()

    assert "でしょうか" not in json.dumps(shared.metadata, ensure_ascii=False)
    assert "前後のやり取り" in (await say(slack, team.general, team.people[1], "1つ目を詳しく", shared.ts)).shown


async def test_the_talk_says_what_a_bare_why_is_about(slack, team, server):
    aoki, iguchi, ueda = team.people
    thread = await slack.say(team.general, iguchi, "経費精算の締め切りが来ました")
    await slack.say(team.general, ueda, "経費精算は本当に面倒ですね", thread=thread)
    bare = await ask(slack, team.general, aoki, "なんで？", thread=thread)
    await slack.say(team.general, ueda, "経費精算、まだ終わりません", thread=thread)
    pointing = await ask(slack, team.general, aoki, "なぜそれは不便なの？", thread=thread)

    assert "領収書" in bare.shown and "「経費精算」のことだと受け取りました" in bare.shown
    assert "「経費精算」について、「不便」" in pointing.text and button(pointing, "締め切り")


async def test_any_other_question_gets_discussions(slack, company):
    post = await ask(slack, company.general, company.member, "倉庫のCSVってどのくらいの頻度で出してるんだっけ")
    nothing = await dm(slack, company.member, "カピバラの設定方法")
    deadline = await dm(slack, company.member, "経費精算の締め日っていつ？")
    news = await ask(slack, company.dev, company.member, "先週何が決まった？")

    assert "関係しそうな発言" in post.text and "朝と夕方に手で出してます" in post.shown
    assert "ダイジェスト（4/13〜4/19）" in news.text
    assert "見つかりませんでした" in nothing.text and not nothing.links
    assert "28日締め" in json.dumps(deadline.blocks[1], ensure_ascii=False)


@pytest.mark.parametrize(
    ("typed", "part", "example"),
    [
        ("流れ 2/30", "「2/30」", "流れ 先週"),
        ("ダイジェスト 隔週月曜", "「隔週月曜」", "ダイジェスト 毎日 9:00"),
        ("#nowhere Zoomの評判", "「#nowhere」", "の印象 #general"),
        ("他には？", "どの質問の続きか", "なぜ経費精算は"),
    ],
)
async def test_an_error_names_its_part_with_an_example_of_that_command(slack, team, server, typed, part, example):
    post = await dm(slack, team.aoki, typed)
    assert part in post.shown and example in post.shown


async def test_a_slow_reply_shows_a_status_and_survives_its_refusal(slack, team, server, monkeypatch):
    monkeypatch.setattr(status, "MOMENT", 0)
    post = await ask(slack, team.general, team.aoki, QUESTION)
    await settled(server)
    assert [(ts, bool(text)) for _, ts, text in slack.statuses] == [(post.thread_ts, True), (post.thread_ts, False)]

    slack.fail("assistant.threads.setStatus", "missing_scope", times=None)
    assert "領収書" in (await ask(slack, team.general, team.aoki, QUESTION)).shown
    await settled(server)
    assert len(slack.posts) == 2


async def test_a_question_about_what_someone_said_quotes_only_them(slack, team, server):
    for name in ("井口さん", f"<@{team.people[1]}> "):
        shown = (await ask(slack, team.general, team.aoki, f"{name}は経費精算について何て言ってた？")).shown
        assert "井口さんの発言です" in shown and "承認が3段階" in shown and "パソコン" not in shown


@pytest.mark.parametrize(
    "remark",
    [
        "あと交通費の二重入力も",
        "じゃあ今日やってみる",
        "次やってみる",
        "じゃあ先週の分も",
        "他にもある",
        "じゃあ今日中にお願いします",
    ],
)
async def test_a_remark_after_an_answer_gets_no_reply_and_stays(slack, team, server, remark):
    answer = await ask(slack, team.general, team.aoki, QUESTION)
    await slack.say(team.general, team.aoki, remark, thread=answer.thread_ts)
    assert remark in await stored(server, team.general) and slack.posts == [answer]


@pytest.mark.parametrize("typed", ["先週で", "今月だけ", "他にも", "じゃあ勤怠はどう", "先週でお願いします"])
async def test_a_follow_up_needs_no_question_mark(slack, team, server, typed):
    answer = await ask(slack, team.general, team.aoki, QUESTION)
    assert (await say(slack, team.general, team.aoki, typed, answer.thread_ts)).thread_ts == answer.thread_ts


async def test_a_follow_up_is_kept_but_is_no_evidence_after_any_sync(slack, team, folder, tmp_path):
    async with running(slack, folder) as server:
        answer = await ask(slack, team.general, team.aoki, QUESTION)
        await say(slack, team.general, team.aoki, "じゃあ鯖缶は？", answer.thread_ts)
        assert "鯖缶" not in str(await stored(server, team.general))
        assert server.context.store.database.value("SELECT 1 FROM utterances WHERE text = 'じゃあ鯖缶は？'")
    for data in (folder, tmp_path / "fresh"):
        async with running(slack, data) as server:
            assert "鯖缶" not in str(await stored(server, team.general))


async def test_a_dm_shows_a_status_only_inside_a_thread(slack, team, server, monkeypatch):
    monkeypatch.setattr(status, "MOMENT", 0)
    asked = await slack.dm(team.aoki, QUESTION)
    await settled(server)
    assert not slack.statuses
    await slack.dm(team.aoki, QUESTION, thread=asked)
    await settled(server)
    assert {ts for _, ts, _ in slack.statuses} == {asked}


async def test_what_naze_did_not_answer_or_was_edited_since_is_evidence(slack, team, server):
    thread = (await ask(slack, team.general, team.aoki, QUESTION)).thread_ts
    held = await slack.say(team.general, team.aoki, "じゃあ今日は？", thread=thread)
    await settled(server)
    await slack.say(team.general, team.people[1], "じゃあ来週は？", thread=thread)
    await settled(server)
    await slack.edit(team.general, held, "鯖缶の領収書が通りません")
    assert {"鯖缶の領収書が通りません", "じゃあ来週は？"} <= set(await stored(server, team.general))


async def test_the_llm_is_not_sent_and_cannot_quote_an_answer_that_was_deleted_in_a_gap(slack, team, folder, judge):
    async with running(slack, folder) as server:
        asked = await slack.say(team.general, team.aoki, "忘年会の会場はどこですか？")
        wrong = await slack.say(team.general, team.people[1], "駅前の鳥よしです", thread=asked)
        await slack.say(team.general, team.people[2], "本社の食堂になりました", thread=asked)
        await settled(server)
    await slack.delete(team.general, wrong)
    judge.decide = lambda case: {"sentences": numbers_of(case, "鳥よし") + numbers_of(case, "食堂")}
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_FOR="answer"):
        post = await dm(slack, team.aoki, "忘年会の会場ってどこ？")

    assert "答えになりそうです" in post.text and "本社の食堂" in post.shown and "LLM を使って" in post.shown
    assert "鳥よし" not in post.shown + "".join(judge.cases)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("展示会の日程っていつだっけ？", "「展示会の日程」"),
        ("なんでデプロイって遅いの？", "「デプロイ」"),
        ("いや、勤怠の話のほう", "「勤怠」について、「面倒」"),
        ("先週何があった？", "話題のダイジェスト"),
        ("これ英語に翻訳して", "できません"),
        ("じゃあ来週は？", "「来週」"),
        ("ヘルプ", "こんなふうに"),
    ],
)
async def test_the_asker_s_next_request_needs_no_mention(slack, team, server, typed, expected):
    thread = (await ask(slack, team.general, team.aoki, QUESTION)).thread_ts
    await slack.say(team.general, team.aoki, "ありがとう", thread=thread)
    assert expected in (await say(slack, team.general, team.aoki, typed, thread)).shown
    assert typed not in await stored(server, team.general)


async def test_a_question_for_people_gets_no_reply_and_goes_to_no_llm(slack, team, folder, judge):
    aoki, iguchi, _ = team.people
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_FOR="requests") as server:
        answer = await ask(slack, team.general, aoki, "経費精算の印象")
        for person, text in (
            (aoki, "じゃあ今日やってみる"),
            (aoki, f"<@{iguchi}> 締め日っていつでしたっけ？"),
            (aoki, "展示会の日程っていつだっけ？"),
            (iguchi, "展示会の担当って誰だっけ？"),
        ):
            await slack.say(team.general, person, text, thread=answer.thread_ts)
            await settled(server)
    assert slack.posts == [answer] and not judge.requests


async def test_slack_is_not_asked_about_a_new_thread_that_naze_had_no_part_in(slack, team, server):
    server._listeners._started -= 3600
    thread = await slack.say(team.general, team.aoki, "展示会の準備を始めます")
    asked = await slack.say(team.general, team.people[1], "日程っていつでしたっけ？", thread=thread)
    await settled(server)
    assert server.context.inbox.add_request(message_key(team.general, asked), None, slack.now())


async def test_the_event_loop_reads_no_message(slack, team, server, monkeypatch):
    threads, tokens_of = set(), classifier.tokens_of
    monkeypatch.setattr(classifier, "tokens_of", lambda text: threads.add(current_thread()) or tokens_of(text))
    thread = (await ask(slack, team.general, team.aoki, QUESTION)).thread_ts
    await slack.say(team.general, team.aoki, "なるほど、やってみます", thread=thread)
    await say(slack, team.general, team.aoki, "じゃあ勤怠はどう", thread)
    assert threads and current_thread() not in threads


@pytest.mark.parametrize(
    ("typed", "days", "minute"),
    [
        ("やっぱ金曜の夕方5時にして", "金", 17 * 60),
        ("9時じゃなくて10時半でお願い", "workdays", 10 * 60 + 30),
        ("やっぱり毎週月曜で", "月", 9 * 60),
    ],
)
async def test_the_next_message_corrects_a_schedule(slack, team, server, typed, days, minute):
    await ask(slack, team.general, team.aoki, "ダイジェスト 毎月1日 8:00")
    thread = (await ask(slack, team.general, team.aoki, "ダイジェスト 平日 9:00")).thread_ts
    await settled(server)
    await slack.say(team.general, team.aoki, typed, thread=thread)
    await until(lambda: any("変更しました" in post.text for post in slack.posts))
    assert [(one.days, one.minute) for one in server.context.store.schedules.all()][1:] == [(days, minute)]


@pytest.mark.parametrize(
    "typed",
    ["今日の飲み会はやっぱ中止で", "会議は金曜の15時に変更して", "土日はいらない", "明日だけ10時にして", "5:30にして"],
)
async def test_a_schedule_outlasts_a_remark_that_it_cannot_follow(slack, team, server, typed):
    thread = (await ask(slack, team.general, team.aoki, "ダイジェスト 毎日 18:00")).thread_ts
    await settled(server)
    await slack.say(team.general, team.aoki, typed, thread=thread)
    await say(slack, team.general, team.aoki, f"<@{slack.bot_user}> 一覧", thread)
    await settled(server)
    assert [(one.days, one.minute) for one in server.context.store.schedules.all()] == [("daily", 18 * 60)]


async def test_a_schedule_is_not_changed_by_other_talk_or_on_a_guess(slack, team, server):
    await ask(slack, team.general, team.aoki, "ダイジェスト 平日 18:00")
    thread = (await ask(slack, team.general, team.aoki, QUESTION)).thread_ts
    await slack.say(team.general, team.aoki, "やっぱ金曜の夕方5時にして", thread=thread)
    unclear = await ask(slack, team.general, team.aoki, "ダイジェストの時間、やっぱり5時に変えて")
    await ask(slack, team.general, team.aoki, "ダイジェスト 毎月1日 8:00")
    several = await ask(slack, team.general, team.aoki, "ダイジェストの時間、やっぱり10時に変えて")

    assert "「5時」" in unclear.shown and "どれを変更" in several.text
    assert [one.minute for one in server.context.store.schedules.all()] == [18 * 60, 8 * 60]


async def test_what_is_declined_is_not_searched_for_until_its_button_is_pressed(slack, team, server):
    declined = await dm(slack, team.aoki, "経費精算の申請を代わりに出しておいて")
    await slack.press(declined, team.aoki, button(declined, "発言から探す"))

    assert "できません" in declined.text and not declined.links
    assert (await slack.next_post()).links


async def test_buttons_offer_the_other_readings(slack, company, monkeypatch):
    assert "別の意味" not in (await dm(slack, company.member, "なんでデプロイって遅いの？")).shown
    monkeypatch.setattr(understanding, "_LIKELY", 0)
    monkeypatch.setattr(understanding, "_MOST_OFFERED", 5)
    post = await dm(slack, company.member, "先週デプロイってどうなった？")
    await slack.press(post, company.member, button(post, "4/13〜4/19 の話題をまとめる"))

    assert button(post, "「デプロイ」の評判") and "ダイジェスト（4/13〜4/19）" in (await slack.next_post()).text


async def test_the_llm_reads_a_message_once_though_its_reply_is_tried_again(slack, team, folder, judge):
    judge.decide = lambda case: {"job": "impressions", "subject": "経費精算"}
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_FOR="requests") as server:
        slack.fail("chat.postMessage", "internal_error")
        post = await ask(slack, team.general, team.aoki, "経費精算の空気感ちょうだい")
        judge.decide = lambda case: {"job": "remark"}
        await slack.say(team.general, team.aoki, "展示会の日程っていつだっけ？", thread=post.thread_ts)
        assert "展示会の日程っていつだっけ？" in await stored(server, team.general)

    assert "こう言われています" in post.text and slack.posts == [post]
    assert ["follows an answer" in case for case in judge.cases] == [False, True]
