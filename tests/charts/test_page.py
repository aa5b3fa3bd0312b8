"""The HTML page, in a real browser."""

import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from bot.cli.demo import LONG_THREAD
from engine.store.privacy.audience import OPERATOR

pytestmark = pytest.mark.browser
MARKUP = "予算は</script><img src=x onerror=\"document.title='run'\"><!-- $data &amp; です"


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


@pytest.fixture
def page(browser, demo_store, naze, tmp_path):
    thread = demo_store.read.thread(OPERATOR, "C0DEMO001", LONG_THREAD).utterances
    said = [{"speaker": u.speaker, "text": u.text, "ts": u.ts} for u in thread]
    said[20] |= {"speaker": "<i>誰か</i>", "text": MARKUP.replace("&", "&amp;").replace("<", "&lt;")}
    (tmp_path / "talk.jsonl").write_text(json.dumps({"id": "<b>展示会</b>", "utterances": said}))
    naze("flow", "talk.jsonl", "-o", "flow.html")
    browser.get((tmp_path / "flow.html").as_uri())
    wait(browser, "document.querySelector('.scatterlayer .trace')")
    yield browser
    assert browser.get_log("browser") == []  # nor was anything fetched: the page's policy would have refused it


def wait(browser, condition):
    WebDriverWait(browser, 20).until(lambda _: browser.execute_script(f"return Boolean({condition})"))


def test_text_stays_text(page):
    row = page.find_elements(By.CSS_SELECTOR, "#transcript li")[20].get_attribute("textContent")
    assert row.endswith(f"<i>誰か</i>{MARKUP}") and page.title == "<b>展示会</b>"


def test_a_click_on_the_chart_shows_the_transcript_there(page):
    plot = page.find_element(By.CSS_SELECTOR, ".nsewdrag")
    ActionChains(page).move_to_element_with_offset(plot, 0, plot.size["height"] // 2 - 4).pause(0.3).click().perform()
    wait(page, "document.querySelector('.current')")
    at = page.execute_script("return rows.indexOf(document.querySelector('.current'))")
    assert 38 <= at <= 46 and page.execute_script("return transcript.scrollTop") > 0


def test_dragging_zooms_and_a_topic_s_button_does_too(page):
    plot = page.find_element(By.CSS_SELECTOR, ".nsewdrag")
    ActionChains(page).click_and_hold(plot).move_by_offset(100, 0).move_by_offset(100, 0).release().perform()
    wait(page, "chart.layout.xaxis.range[0] > 35 && chart.layout.xaxis.range[1] < 70")
    page.find_elements(By.CSS_SELECTOR, "#topics button")[0].click()
    wait(page, "chart.layout.xaxis.range[1] < 25 && rows[0].className === 'current'")


def test_the_legend_switches_terms(page):
    lines = len(page.find_elements(By.CSS_SELECTOR, ".scatterlayer .trace"))
    ActionChains(page).click(page.find_element(By.CSS_SELECTOR, ".legendtoggle")).perform()
    wait(page, f"document.querySelectorAll('.scatterlayer .trace').length === {lines - 1}")
