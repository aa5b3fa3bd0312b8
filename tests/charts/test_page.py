"""The HTML page, in a real browser."""

import json
import os
import shutil
import time
from datetime import UTC, datetime

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from bot.demo import LONG_THREAD
from engine.charts.graph import NUMERALS, Band, Graph, ListedTopic, term_lines
from engine.charts.page import write_page
from engine.period import DAY
from engine.saliency.model import saliency_of
from engine.store.privacy.audience import OPERATOR
from engine.text.analysis import analyse
from engine.text.conversation import Conversation, Origin, Said, Utterance, conversation_of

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
        metrics = {"width": width, "height": 760, "deviceScaleFactor": 1, "mobile": self.is_phone}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": self.is_phone})
        browser.get(path.as_uri())
        self.clock = time.time()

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
        return self.value("chart.layout.annotations.filter((a) => a.y === 0 && a.text).map((a) => a.text)")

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
    assert page.texts("#transcript a") == []


def test_the_list_gives_each_topic_s_title_start_size_and_quote(page):
    assert page.texts("#topics .title") == [NUMERALS[at] + title for at, title in enumerate(TITLES)]
    assert page.texts("#topics small")[:2] == ["4/6 9:00から · 50件 · 2区間", "4/7 9:00から · 30件"]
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
        assert page.current == start and page.texts(".active .step") == [f" · {step}区間"]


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
    def tab_to(selector):
        for _ in range(25):
            page.type(Keys.TAB)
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
    tab_to("#transcript a")
    assert page.value("document.activeElement.closest('li').dataset.at") == "60"
    page.type("/", "vpn", Keys.ENTER)
    assert page.current in (55, 95) and page.find("#search").get_attribute("value") == "vpn"


def test_a_jump_far_into_ten_thousand_utterances_lands(visit, tmp_path):
    page = visit(write_channel(tmp_path / "long.html", 10_000), 390)
    page.search("忘年会")
    assert page.current == 9990 and page.in_sight("mark") == ["忘年会"]
    page.press(page.point(5000, 0.9))
    assert page.current == pytest.approx(5000, abs=30)
