"""Every address here is a loopback server that the test itself started."""

import asyncio
import gzip
import json
import os
import socket
import threading
from dataclasses import replace

import pytest
from aiohttp.abc import AbstractResolver

from engine.period import Period
from engine.search.library import Library
from engine.search.question import Question
from engine.sources.web.backends import MediaWiki, SearXNG
from engine.sources.web.cache import PageCache
from engine.sources.web.fetching import LARGEST_PAGE, LONGEST_TEXT
from engine.sources.web.guard import is_public
from engine.store.privacy.audience import Audience
from engine.text.analysis import words_of
from engine.why.web import Web, with_pages
from tests.slack.harness import COMPLAINTS, QUESTION
from tests.sources.fake_web import HANG, FakeWeb, Response, article, as_json, redirect
from tests.sources.files import quotes_in
from tests.store.sampling import Query, sample
from tests.why.libraries import library_with

TEXT = "経費精算は領収書を貼るので面倒です。"
ABOUT_IT = Query((tuple(word.key for word in words_of("経費精算")),), after=10_000)
PATIENT = (60, 60)


class LoopbackResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        return [{"hostname": host, "host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


@pytest.fixture
def site():
    with FakeWeb() as site:
        yield site


@pytest.fixture
def intranet():
    """Another port, so not the back end's own."""
    with FakeWeb() as intranet:
        intranet.pages["/secret"] = article(TEXT)
        yield intranet


@pytest.fixture
def read(site, tmp_path, monkeypatch):
    """What the Web gives a guest: each page's text by its address, and the sources that were down."""
    monkeypatch.setattr("engine.why.web._MOMENT", 60)  # so that a busy machine loses no page

    def run(*backends, question=("経費精算", "面倒"), library=None, **options):
        web = Web(backends or [SearXNG(site.url)], PageCache(tmp_path / "cache"), "it@example.com", PATIENT)
        web = replace(web, **{"resolver": LoopbackResolver()} | options)
        with with_pages(library or Library([], Audience()), web, Question(*question)) as found:
            stretches = [
                s
                for _, own in found.from_each(lambda one: sample(one, found.audience, ABOUT_IT))
                for s in own.stretches
            ]
        return {s.utterances[0].url: "".join(u.text for u in s.utterances) for s in stretches}, found.unavailable

    return run


@pytest.fixture
def turned_on(site, monkeypatch):
    monkeypatch.setenv("NAZE_WEB", "SearXNG")
    monkeypatch.setenv("NAZE_SEARXNG_URL", site.url)
    monkeypatch.setenv("NAZE_MEDIAWIKI_URL", f"{site.url}/api.php")


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "euc-jp"])
def test_a_page_is_read_without_its_menus(site, read, encoding):
    url = site.publish("/a", article(TEXT, encoding=encoding))
    assert read() == ({url: TEXT}, [])


def test_searxng_is_asked_as_its_api_says_and_a_term_is_never_a_command(site, read):
    read(SearXNG(f"{site.url}/search"), question=("!!g :en 経費精算", "面倒"))
    [request] = site.requests

    assert request.query == {"q": "g en 経費精算 面倒", "format": "json", "language": "ja", "pageno": "1"}
    assert request.headers["User-Agent"] == "naze/0.1 (it@example.com)"


@pytest.mark.parametrize("has_extracts", [True, False])
def test_mediawiki_pages_are_read_once_with_or_without_text_extracts(site, read, has_extracts):
    site.wiki, site.has_extracts = {"精算": TEXT}, has_extracts
    wiki = MediaWiki(f"{site.url}/api.php")

    assert read(wiki) == read(wiki) == ({f"{site.url}/wiki/1": TEXT}, [])
    assert site.requests[0].query["srsearch"] == '"経費精算" "面倒"'
    assert sum("pageids" in request.query for request in site.requests) == 1


def test_similar_objects_come_from_the_web_and_never_from_the_store(site, read, store):
    library = library_with(store, ["経費精算や極秘案件は面倒だ。極秘案件や経費精算は大変だ。"])
    site.publish("/a", article("経費精算や年末調整は面倒です。\n年末調整や経費精算には期限があります。"))
    read(library=library)

    assert [r.query["q"] for r in site.requests if r.query] == ["経費精算 面倒", "年末調整 面倒"]


def test_a_period_does_not_hide_pages_which_have_no_date(site, read):
    url = site.publish("/a", article(TEXT))
    assert url in read(library=Library([], Audience(), period=Period(0, 1000)))[0]


def test_robots_txt_is_read_once_and_obeyed_after_a_redirect_too(site, read):
    site.pages["/robots.txt"] = Response(b"User-agent: naze\nDisallow: /closed")
    site.publish("/closed", article(TEXT))
    site.publish("/moved", redirect("/closed"))
    allowed = site.publish("/open", article(TEXT))

    assert list(read()[0]) == [allowed]
    assert "/closed" not in site.paths and site.paths.count("/robots.txt") == 1


def test_a_server_error_for_robots_txt_allows_nothing(site, read):
    site.pages["/robots.txt"] = Response(status=503)
    site.publish("/a", article(TEXT))
    assert read()[0] == {} and "/a" not in site.paths


def test_redirects_are_followed_but_not_for_ever(site, read):
    site.pages["/new"] = article(TEXT)
    moved = site.publish("/old", redirect("/new"))
    site.publish("/loop", redirect("/loop"))
    assert list(read()[0]) == [moved] and site.paths.count("/loop") == 5


def test_pages_that_are_too_large_missing_or_not_text_are_left_out(site, read):
    large = article(TEXT).body + b" " * LARGEST_PAGE
    site.publish("/large", Response(large))
    site.publish("/packed", Response(gzip.compress(large), 200, (*Response().headers, ("Content-Encoding", "gzip"))))
    site.publish("/gone", article(TEXT)._replace(status=404))
    site.publish("/pdf", article(TEXT)._replace(headers=(("Content-Type", "application/pdf"),)))
    site.results += ["not an address", "http://[", None]
    long = site.publish("/long", Response(f"{TEXT}\n".encode() * 2000, headers=(("Content-Type", "text/plain"),)))

    assert {url: len(text) for url, text in read()[0].items()} == {long: LONGEST_TEXT}


def test_with_too_much_text_the_longest_pages_are_cut_short(site, read, monkeypatch):
    monkeypatch.setattr("engine.why.web._CHARACTERS", 7 * len(TEXT))
    urls = [site.publish(f"/{times}", article(TEXT * times)) for times in (9, 1, 5)]
    assert read()[0] == dict(zip(urls, [TEXT * 3, TEXT, TEXT * 3], strict=True))


def test_the_answer_comes_from_what_arrived_by_the_deadline(site, read):
    arrived = site.publish("/a", article(TEXT))
    read()  # the cache then has it in time, however busy the machine
    for number in range(3):
        site.publish(f"/hangs/{number}", HANG)
    assert read(seconds=(2, 2)) == ({arrived: TEXT}, [])


def test_names_whose_lookup_hangs_do_not_hold_up_the_others(site, read):
    last_is_done = threading.Event()

    class Stuck(LoopbackResolver):
        async def resolve(self, host, port=0, family=socket.AF_INET):
            """In the loop's threads, as the real resolver works."""
            await asyncio.to_thread(last_is_done.set if host == "last.test" else last_is_done.wait)
            return await super().resolve(host, port)

    site.results = [f"http://{name}.test:{site.server_port}/" for name in (*(f"stuck{n}" for n in range(39)), "last")]
    try:
        read(resolver=Stuck(), seconds=(10, 10))
        assert last_is_done.is_set()
    finally:
        last_is_done.set()


def test_a_page_is_cached_for_a_day(site, read, tmp_path):
    url = site.publish("/a", article(TEXT))
    read()
    site.pages["/a"] = article("経費精算は楽になった。")
    assert read()[0] == {url: TEXT}

    for file in (tmp_path / "cache").iterdir():
        os.utime(file, (0, 0))
    assert read()[0] == {url: "経費精算は楽になった。"}


@pytest.mark.parametrize("host", ["127.0.0.1", "public.test"])
@pytest.mark.parametrize("route", ["listed", "redirect", "robots"])
def test_a_private_address_is_never_fetched(site, intranet, read, host, route):
    secret = f"http://{host}:{intranet.server_port}/secret"
    if route == "listed":
        site.results.append(secret)
    else:
        site.publish("/a", redirect(secret))
    if route == "robots":
        site.pages["/robots.txt"] = redirect(secret)

    assert read()[0] == {} and intranet.requests == []


def test_only_the_back_ends_own_host_and_port_are_exempt(site, read):
    own, other = (f"http://{host}:{site.server_port}" for host in ("search.test", "other.test"))
    site.pages = {"/a": article(TEXT), "/b": article(TEXT)}
    site.results = [f"{own}/a", f"{other}/b"]
    assert list(read(SearXNG(own))[0]) == [f"{own}/a"] and "/b" not in site.paths


def test_a_back_end_with_tls_is_reached_through_the_proxy_and_results_never_are(site, intranet, read, monkeypatch):
    monkeypatch.setenv("https_proxy", intranet.url)
    monkeypatch.setenv("no_proxy", "other.test")
    url = site.publish("/a", article(TEXT))
    site.results.append(f"https://result.test:{site.server_port}/")
    wiki = f"wiki.test:{site.server_port}"

    assert read(SearXNG(site.url), MediaWiki(f"https://{wiki}/api.php")) == ({url: TEXT}, ["MediaWiki"])
    assert intranet.paths == [wiki]


def test_which_addresses_count_as_public():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    public = ["93.184.215.14", "2606:2800::1"]
    assert list(filter(is_public, [*private.split(), *wrapped.split(), *public])) == public


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Response(status=403), "HTTP 403"),
        (Response(b"<html>"), "JSONDecodeError"),
        (as_json([]), "TypeError"),
        (as_json({"results": [], "unresponsive_engines": [["google", "timeout"]]}), "engines did not respond"),
    ],
)
def test_a_back_end_that_fails_is_named_and_the_other_answers(site, read, caplog, failure, cause):
    site.pages["/search"], site.wiki = failure, {"精算": TEXT}
    assert read(SearXNG(site.url), MediaWiki(f"{site.url}/api.php")) == ({f"{site.url}/wiki/1": TEXT}, ["SearXNG"])
    assert cause in caplog.text and "経費精算" not in caplog.text


def test_a_back_end_that_hangs_or_lags_is_down(site, read):
    site.pages = {"/search": HANG, "/api.php": as_json({"error": {"code": "maxlag"}})}
    backends = SearXNG(site.url), MediaWiki(f"{site.url}/api.php")
    assert read(*backends, seconds=(0.3, 0.3)) == ({}, ["SearXNG", "MediaWiki"])


def test_a_back_end_whose_every_page_fails_is_down(site, read):
    site.publish("/a", HANG)
    assert read(seconds=(0.3, 0.3)) == ({}, ["SearXNG"])


def test_the_web_is_off_until_the_operator_turns_it_on(site, turned_on, naze, monkeypatch):
    monkeypatch.delenv("NAZE_WEB")
    assert "set NAZE_WEB" in naze("why", "--web", QUESTION, fails=True).said
    assert site.requests == []


def test_only_the_flag_sends_a_question_out_and_pages_are_not_kept(site, turned_on, naze):
    urls = {site.publish(f"/{number}", article(text)): text for number, text in enumerate(COMPLAINTS)}
    naze("why", QUESTION)
    assert site.requests == []

    quotes = quotes_in(naze("why", "--web", "--json", QUESTION))
    assert quotes and all(quote["text"] in urls[quote["url"]] for quote in quotes)
    assert not json.loads(naze("why", "--json", QUESTION).stdout)["came_up"]


def test_when_sources_are_down_the_store_answers_and_says_so(site, turned_on, naze, demo_store, monkeypatch):
    site.pages["/search"] = Response(status=500)
    with socket.socket() as deaf:  # bound but not listening, so connections are refused
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NAZE_OPENSEARCH_URL", f"http://admin:hunter2@127.0.0.1:{deaf.getsockname()[1]}")
        result = naze("why", "--web", "--json", QUESTION)

    assert quotes_in(result) and sorted(json.loads(result.stdout)["unavailable"]) == ["OpenSearch", "SearXNG"]
    assert "OpenSearch could not be reached" in result.said and "hunter2" not in result.said


def test_hidden_parts_of_a_page_are_skipped_and_counted(site, read, caplog):
    site.pages["/a"] = Response(f"<p>{TEXT}<span style='display:none'>経費精算の裏話です。</span></p>".encode())
    site.pages["/search"] = as_json({"results": [{"url": f"{site.url}/a"}]})
    pages, _ = read()
    assert TEXT in pages[f"{site.url}/a"] and "裏話" not in pages[f"{site.url}/a"]
    assert "hidden parts of Web pages" in caplog.text
