"""The HTML page, in a real browser."""

import json
import os
import shutil
import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from bot.demo import LONG_THREAD
from engine.charts.graph import NUMERALS, Band, Graph, ListedTopic, term_lines
from engine.charts.page import write_page
from engine.flow.moments import Moment, Part
from engine.period import DAY
from engine.saliency.model import saliency_of
from engine.store.privacy.audience import OPERATOR
from engine.text.analysis import analyse
from engine.text.conversation import Conversation, Origin, Said, Utterance, conversation_of
from engine.text.links import Link

pytestmark = pytest.mark.browser
MARKUP = "予算は</script><img src=x onerror=\"document.title='run'\"><!-- $data &amp; `です`"
MONDAY = datetime(2026, 4, 6, 9, tzinfo=UTC).timestamp()
TITLES = ("来期の予算をどう配るか", "検証サーバーの入れ替え", "<b>忘年会</b>の会場")
SPANS = ([(60, 90), (0, 20)], [(20, 50)], [(100, 120)])  # the strongest first; the rest lies in no band
SAID = {
    3: "予算を決めましょう。",
    34: "サーバーが古いです。",
    35: "サーバーを替えましょう。",
    44: "長い報告です。\n" * 60 + "最後にｻｰﾊﾞｰの件です。",
    55: "ＶＰＮ (C++) はどうですか。",
    74: "予算が足りません。",
    75: "予算を増やしましょう。",
    95: "vpnのmailが来ました。",
    110: "忘年会を開きます。AIのmailで知らせます。",
}


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or shutil.which("google-chrome")
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in (
        *quiet.split(),
        "disable-sync",
        "window-size=1200,900",
        *(["no-sandbox"] if os.geteuid() == 0 else []),
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


class Page:
    """A written page, as its reader sees and uses it."""

    def __init__(self, browser, path, width):
        self.browser, self.is_phone = browser, width < 500
        self.resize(width, 760)
        browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": self.is_phone})
        browser.get(path.as_uri())
        self.clock = time.time()

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": self.is_phone}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def value(self, script):
        """Once the browser has drawn what the last action changed."""
        frame = "await new Promise(requestAnimationFrame);"
        return self.browser.execute_script(f"return (async () => {{ {frame * 2} return {script} }})()")

    def find(self, selector, at=0):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)[at]

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll('{selector}')].map((node) => node.textContent)")

    def in_sight(self, selector):
        return self.value(
            f"[...transcript.querySelectorAll('{selector}')].filter((node) => {{"
            "const [box, frame] = [node, transcript].map((each) => each.getBoundingClientRect());"
            "return box.bottom > frame.top && box.top < frame.bottom }).map((node) => node.textContent)"
        )

    @property
    def current(self):
        assert self.in_sight(".current")
        return int(self.find(".current").get_attribute("data-at"))

    @property
    def range(self):
        start, end = self.value("chart.layout.xaxis.range")
        return round(start + 0.5), round(end + 0.5)

    @property
    def ticks(self):
        return self.value(
            "chart.layout.annotations.filter((a) => a.yref === 'paper' && !a.y && a.text).map((a) => a.text)"
        )

    @property
    def faded(self):
        return self.value("chart.data.filter((trace) => trace.opacity < 1).map((trace) => trace.name[0])")

    def boxes(self, selector):
        return self.value(f"[...document.querySelectorAll('{selector}')].map((node) => node.getBoundingClientRect())")

    @property
    def tags(self):
        """The text and box of each, from left to right."""
        drawn = self.value(
            "[...chart.querySelectorAll('.annotation')]"
            ".filter((node) => chart.layout.annotations[node.dataset.index].name === 'tag')"
            ".map((node) => [node.textContent, node.querySelector('rect.bg').getBoundingClientRect()])"
        )
        return sorted(drawn, key=lambda tag: tag[1]["left"])

    def point(self, at, height):
        box, (start, end) = self.value("chart.querySelector('.nsewdrag').getBoundingClientRect()"), self.range
        x = box["left"] + box["width"] * (at + 0.5 - start) / (end - start)
        return {"x": x, "y": box["bottom"] - box["height"] * height}

    def peak(self, label):
        line = self.value(f"chart.data.find((trace) => trace.name === '{label}')")
        height, at = max(zip(line["y"], line["x"], strict=True))
        return self.point(at, height / self.value("chart.layout.yaxis.range[1]"))

    def press(self, *path, times=1):
        """Click or tap at a point, or drag through several. Events bear their own times, so no load can part a pair."""
        self.clock += 1
        steps = [
            ("Start", "Pressed", path[0]),
            *(("Move", "Moved", to) for to in path[1:]),
            ("End", "Released", path[-1]),
        ]
        for touch, mouse, point in steps * times:
            if self.is_phone:
                kind, event = "Touch", {"type": f"touch{touch}", "touchPoints": [] if touch == "End" else [point]}
            else:
                kind, event = "Mouse", {"type": f"mouse{mouse}", "button": "left", "clickCount": 1, **point}
            self.browser.execute_cdp_cmd(f"Input.dispatch{kind}Event", event | {"timestamp": self.clock})

    def type(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def search(self, text):
        self.find("#search").clear()
        self.find("#search").send_keys(text)
        WebDriverWait(self.browser, 20).until(lambda _: self.value(f"query === fold('{text}')"))


def middle(box):
    return {"x": box["left"] + box["width"] / 2, "y": box["top"] + box["height"] / 2}


def overlap(one, other):
    sides = (("left", "right"), ("top", "bottom"))
    return all(min(one[end], other[end]) - max(one[start], other[start]) > 1 for start, end in sides)


@pytest.fixture
def visit(browser):
    yield lambda path, width=1200: Page(browser, path, width)
    assert browser.get_log("browser") == []  # nor was anything fetched: the page's policy would have refused it


def write_channel(path, size=120):
    """Twenty posts a day, but for a thread on the second whose replies came days later, and one without its parent."""
    origin = Origin("dev", "C1", url="https://example.slack.com/")
    posted = [MONDAY + at // 20 * DAY + at % 20 * 600 for at in range(size)]
    parents = dict.fromkeys([*range(21, 32), 33], posted[20]) | {52: MONDAY - DAY}
    utterances = []
    for at, moment in enumerate(posted):
        text = SAID.get(at - (size - 120), "はい、そうですね。")
        moment += 9 * DAY * (at in parents)
        thread = f"{parents[at]:.6f}" if at in parents else ""
        utterances.append(Utterance(text, analyse(text), "佐藤", moment, origin, f"{moment:.6f}", thread))
    saliency = saliency_of(Conversation(tuple(utterances)))
    lines = [
        line._replace(name=TITLES[at], numeral=NUMERALS[at])
        for at, line in enumerate(term_lines(saliency, ["予算", "サーバー", "忘年会"]))
    ]
    quotes = [Said(utterances[line.mentions[0]], utterances[line.mentions[0]].text) for line in lines]
    topics = [ListedTopic(TITLES[at], NUMERALS[at], at, SPANS[at], quotes[at]) for at in range(3)]
    bands = sorted(Band(*span, TITLES[at], NUMERALS[at], at) for at in range(3) for span in SPANS[at])
    graph = Graph("#dev", utterances, lines, bands, UTC, topics)
    return write(path, graph, saliency, term_lines(saliency, ["予算", "AI", "ai", "VPN"]))


def write(path, graph, saliency, further):
    path.write_bytes(write_page(graph, saliency, further, lambda text, _: text, lambda said: said.speaker))
    return path


def write_talk(path, texts, links=(), moments=()):
    """A talk on the budget. `links` are its first message's, and each of `moments` is a part, a place and a doubt."""
    talk = conversation_of([("佐藤", text, None) for text in [*texts, *["予算の話です。"] * 40]])
    utterances = (replace(talk.utterances[0], links=tuple(links)), *talk.utterances[1:])
    marked = [
        Moment(part, at, Said(utterances[at], utterances[at].text), is_a_guess=is_a_guess)
        for part, at, is_a_guess in moments
    ]
    saliency = saliency_of(talk)
    return write(path, Graph("会議", utterances, term_lines(saliency, ["予算"]), [], UTC, [], marked), saliency, [])


@pytest.fixture(scope="module")
def seven_topics(tmp_path_factory):
    words = ["予算", "会場", "採用", "広告", "契約", "研修", "在庫"]
    talk = conversation_of([("佐藤", f"{word}の話です。", None) for word in words for _ in range(30)])
    saliency, lines, bands, topics = saliency_of(talk), [], [], []
    for at, line in enumerate(term_lines(saliency, words)):
        title, span, first = (
            f"{line.name}をどうするか" * (1 + at % 3),
            (30 * at, 30 * at + 30),
            talk.utterances[30 * at],
        )
        lines.append(line._replace(name=title, numeral=NUMERALS[at]))
        bands.append(Band(*span, title, NUMERALS[at], at))
        topics.append(ListedTopic(title, NUMERALS[at], at, [span], Said(first, first.text)))
    graph = Graph("会議", talk.utterances, lines, bands, UTC, topics)
    return write(tmp_path_factory.mktemp("page") / "seven.html", graph, saliency, [])


@pytest.fixture(scope="module")
def channel(tmp_path_factory):
    return write_channel(tmp_path_factory.mktemp("page") / "channel.html")


@pytest.fixture
def page(visit, channel):
    return visit(channel)


@pytest.fixture(params=[1200, 390], ids=["mouse", "phone"])
def any_page(visit, channel, request):
    return visit(channel, request.param)


@pytest.fixture
def transcript(visit, demo_store, naze, tmp_path):
    """Open the page that the command writes for a file of the sample's long thread, with other fields."""
    thread = demo_store.read.thread(OPERATOR, "C0DEMO001", LONG_THREAD).utterances

    def run(fields, *options):
        said = [{"speaker": u.speaker, "text": u.text} | fields(at) for at, u in enumerate(thread)]
        (tmp_path / "talk.jsonl").write_text(json.dumps({"id": "<b>展示会</b>", "utterances": said}))
        naze("flow", "talk.jsonl", "-o", "flow.html", *options)
        return visit(tmp_path / "flow.html")

    return run


def test_text_stays_text(transcript):
    stored = MARKUP.replace("&", "&amp;").replace("<", "&lt;")
    page = transcript(lambda at: {"speaker": "<i>誰か</i>", "text": stored} if at == 20 else {})
    page.search("<img")
    assert page.texts(".current b, .current p") == ["<i>誰か</i>", MARKUP] and page.browser.title == "<b>展示会</b>"
    assert page.texts("#transcript div a, .current a") == []


def test_the_list_gives_each_topic_s_title_start_size_and_quote(page):
    assert page.texts("#topics .title") == [NUMERALS[at] + title for at, title in enumerate(TITLES)]
    assert page.texts("#topics small")[:4] == ["4/6 9:00から · 50件", "2区間", "4/7 9:00から · 30件", ""]
    assert page.texts("#summary") == ["2026/4/6〜4/17 · 発言120件 · 1人"]
    assert page.texts("#topics .quote")[1] == "佐藤「サーバーが古いです。」"
    page.find("#topics .quote", 1).click()
    assert page.current == 34


def test_a_band_s_label_is_its_title_as_far_as_that_fits(page):
    labels = page.texts(".annotation-text")
    assert labels[2] == f"①{TITLES[0]}" and labels[3].startswith("③<b>忘年会</b>")


def test_the_axis_has_dates_that_late_replies_do_not_turn_back(page):
    assert page.ticks == ["4/6", "4/7", "4/8", "4/9", "4/10", "4/11"]
    page.find("#topics .title").click()
    assert "9:00<br>4/9" in page.ticks and "9:00<br>4/10" in page.ticks and len(page.ticks) > 6
    page.press(page.point(60, 0.9), times=2)
    page.press(*(page.point(at, 0.9) for at in (20.5, 26, 31.5)))
    assert page.ticks[:2] == ["9:10<br>4/16", "9:20"]  # inside the thread, the replies' own times


@pytest.mark.parametrize(
    ("fields", "first"),
    [
        (lambda at: {}, "10件目"),
        (lambda at: {"ts": f"{MONDAY + 10 * at * DAY:.6f}"}, "2026/4/6"),
    ],
    ids=["no times", "years"],
)
def test_the_axis_suits_the_talk(transcript, fields, first):
    assert transcript(fields).ticks[0] == first


def test_captions_count_from_the_start_of_the_recording(visit, naze, tmp_path):
    cues = [f"00:{at:02d}:00.000 --> 00:{at:02d}:30.000\n<v 佐藤>予算を{at}割にします。" for at in range(20)]
    (tmp_path / "talk.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    naze("flow", "talk.vtt", "--term", "予算", "-o", "flow.html")
    assert visit(tmp_path / "flow.html").ticks[:2] == ["00:00", "02:00"]


def test_a_topic_s_button_goes_to_its_strongest_stretch_and_then_steps(any_page):
    page = any_page
    for start, end, step in [(60, 90, "1/2"), (0, 20, "2/2"), (60, 90, "1/2")]:
        page.find("#topics .title").click()
        first, last = page.range
        assert first <= start < end <= last < first + 45
        assert page.current == start and page.texts(".active .step") == [f"{step}区間"]


@pytest.mark.parametrize("way", ["#reset", "#zoom-out", "double click"])
def test_zooming_out_keeps_the_reader_s_place(any_page, way):
    page = any_page
    page.find("#topics .title").click()
    place = page.value("transcript.scrollTop += 130")
    if way.startswith("#"):
        page.find(way).click()
        page.find(way).click()
    else:
        page.press(page.point(85, 0.9), times=2)
    assert page.range == (0, 120) and page.value("transcript.scrollTop") == pytest.approx(place, abs=1)
    assert page.find(".current").get_attribute("data-at") == "60"
    assert page.point(60, 0)["x"] < page.find("#cursor").rect["x"] < page.point(66, 0)["x"]


def test_dragging_zooms_in_on_more_detail_and_brings_the_transcript(any_page):
    page = any_page
    height = page.value("chart.layout.yaxis.range[1]")
    page.press(*(page.point(at, 0.5) for at in (59.5, 70, 80, 89.5)))
    assert page.range == pytest.approx((60, 90), abs=1) and page.current == page.range[0]
    assert page.value("chart.layout.yaxis.range[1]") > height


def test_the_range_moves_by_its_buttons_and_with_the_reader(page):
    page.find("#zoom-in").click()
    assert page.range == (0, 60)
    page.find("#later").click()
    assert page.range == (60, 120) and page.current == 60
    page.value("transcript.scrollTop = 0")
    assert page.range == (0, 60)


def test_a_click_on_a_peak_lands_on_the_line_s_words(any_page):
    page = any_page
    page.press(page.peak(f"①{TITLES[0]}"))
    assert page.current in (74, 75) and page.in_sight(".current mark") == ["予算"]
    page.press(page.peak(f"②{TITLES[1]}"))
    assert page.current in (34, 35) and page.in_sight(".current mark") == ["サーバー"]


def test_a_click_on_a_band_lands_inside_it(any_page):
    page = any_page
    for at, height in [(61, 0.95), (88, 0.95), (21, 0.5), (101, 0.01), (57, 0.9)]:
        page.press(page.point(at, height))
        assert page.current == at
    page.press(page.point(62, 0.04))  # on the tail of the line of the band before
    assert 60 <= page.current < 90


def test_hovering_tells_where_a_click_would_lead(page):
    page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseMoved", **page.point(3, 0.99)})
    assert page.texts("#tip") == [f"①{TITLES[0]}　4/6 9:30　佐藤　予算を決めましょう。"]


def test_search_marks_a_word_on_the_chart_and_in_the_transcript(any_page):
    page = any_page
    page.find("#topics .title", 1).click()
    page.search("Vpn")
    assert page.range == (0, 120) and page.value("chart.data.at(-1).x") == [55, 95]
    assert len(page.texts(".scatterlayer .point")) == 2
    assert (page.current, page.in_sight("mark"), page.texts("#found")) == (55, ["ＶＰＮ"], ["1/2件"])
    page.type(Keys.ENTER)
    assert (page.current, page.in_sight("mark"), page.texts("#found")) == (95, ["vpn"], ["2/2件"])
    page.find("#next").click()
    assert page.current == 55
    page.find("#previous").click()
    assert page.current == 95


def test_search_takes_any_text(page):
    page.search("さーばー 最後")
    assert page.current == 44 and page.in_sight(".current mark") == ["最後", "ｻｰﾊﾞｰ"]  # at the end of a long message
    page.search("(c++")
    assert page.in_sight("mark") == ["(C++"]
    page.search(".*")
    assert page.texts("#found") == ["該当なし"] and page.in_sight("mark") == page.texts(".scatterlayer .point") == []
    assert page.current == 55


def test_the_enter_that_settles_a_conversion_does_not_search(page):
    page.find("#search").click()
    page.browser.execute_cdp_cmd("Input.imeSetComposition", {"text": "はい", "selectionStart": 2, "selectionEnd": 2})
    page.browser.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    assert page.texts("#found") == [""]


def test_lines_have_their_own_names_and_a_switch_each(page):
    assert page.texts("#terms label") == ["AI", "VPN"]  # 予算 is a topic's line, and ai is AI
    page.find("#topics input").click()
    page.find("#topics input", 2).click()
    page.find("#terms input").click()
    assert page.value("chart.data.flatMap((trace) => trace.name ?? [])") == [f"②{TITLES[1]}", "AI"]
    page.press(page.peak("AI"))
    assert page.current == 110 and page.in_sight(".current mark") == ["AI"]  # and not the ai of mail


def test_chosen_terms_are_the_lines_and_are_not_offered_twice(transcript):
    page = transcript(lambda at: {}, "--term", "ブース", "--term", "ﾌﾞｰｽ")
    names = page.texts("#terms label")
    assert page.texts("#terms label:has(:checked)") == ["ブース"] and len(set(names)) == len(names) > 5


@pytest.mark.parametrize("numeral", ["①", ""])
def test_a_talk_on_one_subject_has_a_switch_for_each_of_its_terms(visit, tmp_path, numeral):
    talk = conversation_of([("佐藤", SAID.get(at, "はい。"), None) for at in range(40)])
    saliency, title = saliency_of(talk), TITLES[0]
    topic = ListedTopic(title, numeral, None, [(0, 40)], Said(talk.utterances[3], SAID[3]))
    lines = term_lines(saliency, ["予算", "サーバー"])
    graph = Graph("会議", talk.utterances, lines, [Band(0, 40, title, numeral, None)], UTC, [topic])
    page = visit(write(tmp_path / "one.html", graph, saliency, []))
    assert page.texts("#terms label:has(:checked)") == ["予算", "サーバー"] and page.texts("#topics label") == []
    page.press(page.peak("サーバー"))
    assert page.in_sight(".current mark") == ["サーバー"]


def test_replies_are_marked_and_lead_to_a_parent_that_is_not_just_above(page):
    assert page.value("[...transcript.querySelectorAll('.reply')].map((row) => +row.dataset.at)") == [
        *range(21, 32),
        33,
        52,
    ]
    marks = page.texts(".reply div > :nth-child(3)")
    assert marks == ["↳ 返信"] * 11 + ["↳ 「はい、そうですね。」への返信", "↳ スレッドの返信"]
    page.press(page.point(33, 0.99))
    page.find(".reply button").click()
    assert page.current == 20


def test_a_slack_link_says_what_it_is_and_opens_a_new_tab(page):
    link = page.find("#transcript a")
    assert link.get_attribute("href") == f"https://example.slack.com/archives/C1/p{MONDAY:.0f}000000"
    assert link.text.startswith("Slackで開く") and link.accessible_name == "4/6 9:00の発言をSlackで開く（新しいタブ）"
    assert (link.get_attribute("target"), link.get_attribute("rel")) == ("_blank", "noopener noreferrer")


def test_a_phone_has_a_wide_plot_with_the_transcript_below(visit, channel):
    page = visit(channel, 390)
    page.search("はい")
    page.find("#help summary").click()
    assert page.value("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [390, 760]
    assert page.find(".nsewdrag").rect["width"] > 350 and page.find("#transcript").rect["height"] > 280
    assert page.find("#search").rect["width"] > 100


def test_the_keyboard_does_it_all(page):
    def tab_to(selector, *held):
        for _ in range(25):
            page.browser.switch_to.active_element.send_keys(*held, Keys.TAB)
            if page.value(f"document.activeElement.matches('{selector}')"):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#figure")
    page.type(Keys.DOWN, Keys.DOWN)
    assert page.current in (34, 35) and page.in_sight(".current mark") == ["サーバー"]
    page.type(Keys.END, Keys.LEFT, "+")
    assert page.current == 118 and page.range == (60, 120) and "4/11 12:00" in page.texts("#status")[0]
    page.type("0")
    assert page.current == 118 and page.range == (0, 120)
    tab_to("#topics .title")
    page.type(Keys.ENTER, Keys.TAB, Keys.SPACE)
    assert page.current == 60 and not page.find("#topics input").is_selected()
    tab_to("#transcript a", Keys.SHIFT)
    assert page.value("document.activeElement.closest('li').dataset.at") == "60"
    page.type("/", "vpn", Keys.ENTER)
    assert page.current in (55, 95) and page.find("#search").get_attribute("value") == "vpn"


def test_a_jump_far_into_ten_thousand_utterances_lands(visit, tmp_path):
    page = visit(write_channel(tmp_path / "long.html", 10_000), 390)
    page.search("忘年会")
    assert page.current == 9990 and page.in_sight("mark") == ["忘年会"]
    page.press(page.point(5000, 0.9))
    assert page.current == pytest.approx(5000, abs=30)


@pytest.mark.parametrize("width", [1200, 390])
def test_a_click_on_a_search_mark_opens_its_message_though_a_line_runs_by(visit, tmp_path, width):
    texts = ["資料です。" if at % 7 == 3 else "予算です。" if at % 7 == 5 else "会場と日程です。" for at in range(70)]
    page = visit(write_talk(tmp_path / "talk.html", texts), width)
    page.search("資料")
    for at, box in zip(range(3, 70, 7), page.boxes(".scatterlayer .point"), strict=True):
        page.press(middle(box) | {"x": box["left"]})
        assert page.current == at and page.in_sight(".current mark.found") == ["資料"]


def test_a_click_on_a_search_mark_shows_the_word_at_the_end_of_a_long_message(any_page):
    any_page.search("最後")
    any_page.press(any_page.point(100, 0.9))
    any_page.press(middle(any_page.boxes(".scatterlayer .point")[0]))
    assert any_page.in_sight("mark") == ["最後"]


def test_a_phone_shows_every_topic_on_a_line_of_its_own(visit, seven_topics):
    page = visit(seven_topics, 390)
    cards, (reading,) = page.boxes("#topics li"), page.boxes("#transcript")
    assert len(cards) == 7 and not any(overlap(*pair) for pair in combinations(cards, 2))
    assert all(card["right"] <= 390 and card["height"] < 30 and card["bottom"] < reading["top"] for card in cards)
    assert reading["height"] > 280
    page.press(middle(page.boxes("#topics .title")[6]))
    page.find("#fold").click()
    assert page.current == 180 and page.boxes("#transcript")[0]["height"] > reading["height"] + 150


@pytest.mark.parametrize("width", [1200, 390])
def test_each_peak_has_its_topic_s_number_which_leads_to_it(visit, seven_topics, width):
    page = visit(seven_topics, width)
    assert "".join(text for text, _ in page.tags) == NUMERALS
    for order, (_, box) in enumerate(page.tags):
        page.press(middle(box))
        assert page.current // 30 == order and len(page.in_sight(".current mark")) == 1


def test_a_quote_selects_its_own_topic(any_page):
    page = any_page
    page.find("#topics .title").click()
    assert page.faded == ["②", "③"]
    page.find("#topics .quote", 1).click()
    assert page.current == 34 and page.texts(".active .title") == [f"②{TITLES[1]}"] and page.faded == ["①", "③"]


def test_zooming_all_the_way_out_ends_the_selection(page):
    page.find("#topics .title").click()
    page.find("#zoom-out").click()
    page.find("#zoom-out").click()
    assert page.range == (0, 120) and page.faded == page.texts(".active") == []


def test_reading_on_past_a_topic_fades_no_line_and_its_title_still_steps_on(page):
    page.find("#topics .title").click()
    page.value("rows[40].scrollIntoView()")
    assert page.faded == page.texts(".active") == []
    page.find("#topics .title").click()
    assert page.current == 0 and page.texts(".active .step") == ["2/2区間"]


@pytest.mark.parametrize("way", ["scrolling", "a search"])
def test_turning_a_phone_keeps_the_reader_s_place(visit, tmp_path, way):
    texts = [f"{at}番目です。" + "予算の長い説明が続きます。" * (at % 9) for at in range(400)]
    page = visit(write_talk(tmp_path / "talk.html", texts), 390)
    if way == "a search":
        page.search("251番目")
    else:
        page.value("transcript.scrollTop = 15000")
        page.value("transcript.scrollTop += 30")
    place = page.value("place()")
    assert place > 100
    for width, height in [(760, 390), (390, 760), (600, 760), (667, 340), (390, 760)]:
        page.resize(width, height)
        assert page.value("innerWidth") == width and page.value("place()") == place
        (reading,) = page.boxes("#transcript")
        assert reading["bottom"] <= height and reading["height"] > 250


def test_the_focus_moves_with_the_reader_and_back_to_the_chart(page):
    page.find("#figure").send_keys(Keys.ENTER, Keys.TAB)
    assert page.value("document.activeElement.textContent").startswith("Slackで開く")
    page.type(Keys.RIGHT, Keys.RIGHT, Keys.TAB)
    assert page.current == 2 and page.value("document.activeElement.matches('.current a')")
    page.type(Keys.ESCAPE)
    assert page.value("document.activeElement.id") == "figure" and page.current == 2
    page.type(Keys.ENTER)
    ActionChains(page.browser).key_down(Keys.SHIFT).send_keys(Keys.TAB * 2).key_up(Keys.SHIFT).perform()
    assert page.value("document.activeElement.id") == "figure"


def test_a_search_finds_words_and_not_their_insides(visit, tmp_path):
    texts = [
        "CIが落ちたのでPRを出します。",
        "ｃｉとPRsとpr12です。",
        "specialなpromptとGDPRとPRIVATEです。",
        "https://example.com/ci/pr/1 と https://figma.example/a です。",
        "https://example.com/pr/2（PR）です。",
        "CircleCIのdeploymentです。",
    ]
    page = visit(write_talk(tmp_path / "talk.html", texts))
    for word, found in {"CI": [0, 1, 5], "pr": [0, 1, 4], "Deploy": [5], "figma": [3], "pr/2": [4], "ploy": []}.items():
        page.search(word)
        assert page.value("hits") == found
        assert page.value("[...transcript.querySelectorAll('mark')].length") == len(found) + (word == "pr")


def test_web_links_can_be_followed_and_no_other_kind(visit, tmp_path):
    text = "😀手順書、罠、宛先、<b>太字</b>、(https://example.com/a?b=1&c=2)。javascript:alert(1)"
    posted = [
        Link(1, 4, 'https://example.com/"onclick="x'),
        Link(5, 6, "javascript:alert(1)"),
        Link(7, 9, "mailto:sato@example.com"),
        Link(10, 19, "http://example.com/bold"),
    ]
    page = visit(write_talk(tmp_path / "talk.html", [text], posted))
    page.search("書、罠")  # a highlight may run over the edge of a link
    assert page.texts(".current p") == [text] and page.texts("mark") == ["書", "、罠"]
    assert page.value("[...transcript.querySelectorAll('a')].map((a) => [a.text, a.title, a.href === a.title])") == [
        ["手順書", posted[0].url, False],
        ["<b>太字</b>", posted[3].url, True],
        ["https://example.com/a?b=1&c=2", "https://example.com/a?b=1&c=2", True],
    ]
    assert page.texts("p a:not([target=_blank][rel~=noreferrer]), p b, p [onclick]") == []


@pytest.mark.parametrize("width", [1200, 390])
def test_a_thread_s_moments_are_listed_and_tagged_and_lead_to_their_quotes(visit, tmp_path, width):
    parts = [Part.QUESTION, Part.PROPOSAL, Part.PROPOSAL, *[Part.TODO] * 5, Part.CONCLUSION]
    texts = [f"{at}番目の発言です。" for at in range(9)]
    moments = [(part, at, part is Part.CONCLUSION) for at, part in enumerate(parts)]
    page = visit(write_talk(tmp_path / "talk.html", texts, moments=moments), width)
    assert page.texts("#moments .title") == ["発端", "案 2件", "結論の候補", "TODO 5件"]
    for at in (1, 2, 1):
        page.find("#moments .title", 1).click()
        assert page.current == at and page.in_sight(".current mark") == [texts[at]]
    assert not any(overlap(one, other) for (_, one), (_, other) in combinations(page.tags, 2))
    reached = []
    for name, box in page.tags:
        page.press(middle(box))
        assert page.texts(".current strong") == [f"【{name}】"]
        reached.append(page.current)
    assert sorted(reached) == list(range(9))
