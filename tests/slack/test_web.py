import pytest

from tests.slack.harness import QUESTION, ask, button, running
from tests.sources.fake_web import FakeWeb, Response, article


@pytest.fixture
def site():
    with FakeWeb() as site:
        yield site


def settings(site, web="searxng"):
    return {"NAZE_WEB": web, "NAZE_SEARXNG_URL": site.url, "NAZE_MEDIAWIKI_URL": f"{site.url}/api.php"}


async def test_only_the_button_sends_the_two_terms_out(slack, team, folder, site):
    url = site.publish("/a", article("複合機は、冷却ファンが一日中回り続けるのでうるさいです。"))
    async with running(slack, folder, **settings(site)):
        post = await ask(slack, team.general, team.aoki, "なぜ複合機はうるさいのか")
        assert site.requests == []
        await slack.press(post, team.aoki, button(post, "Web"))
        answer = await slack.next_post()

    assert [request.query["q"] for request in site.requests if request.query] == ["複合機 うるさい"]
    assert "冷却ファン" in answer.shown and url in answer.links and not answer.unfurls


async def test_with_the_web_off_there_is_no_button_and_an_old_one_sends_nothing(slack, team, folder, site):
    async with running(slack, folder, **settings(site)):
        old = await ask(slack, team.general, team.aoki, QUESTION)
    async with running(slack, folder, **settings(site, web="")):
        await slack.press(old, team.aoki, button(old, "Web"))
        answer = await slack.next_post()

    assert site.requests == [] and answer.links
    assert not any("Web" in offered["text"]["text"] for offered in answer.buttons)


async def test_when_the_web_is_down_slack_answers_and_says_so(slack, team, folder, site):
    site.pages["/search"] = Response(status=502)
    async with running(slack, folder, **settings(site)):
        post = await ask(slack, team.general, team.aoki, QUESTION)
        await slack.press(post, team.aoki, button(post, "Web"))
        answer = await slack.next_post()

    assert "SearXNG に接続できなかった" in answer.shown and answer.links == post.links
