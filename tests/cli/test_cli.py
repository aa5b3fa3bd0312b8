import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.demo import LONG_THREAD

QUESTION = "なぜ経費精算は面倒なのか?"


def results(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_the_demo_runs_all_three_jobs_and_leaves_the_store_alone(naze, tmp_path):
    run = naze("demo")
    assert all(
        part in run.stdout
        for part in ("fictional", "領収書", "nobody seems to have said why", "ノベルティ", "New: 決済エラー")
    )
    assert (tmp_path / "naze-demo.png").read_bytes().startswith(b"\x89PNG") and "naze-demo.png" in run.stderr
    assert not (tmp_path / "data").exists()


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "bot", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip() for line in run.stderr.splitlines()}


def test_help_loads_no_dictionary_numpy_or_matplotlib():
    loaded = modules_loaded_by("--help")
    assert "typer" in loaded and not loaded & {"fugashi", "unidic_lite", "numpy", "matplotlib"}


@pytest.mark.parametrize("arguments", ["status", f"why {QUESTION}", "flow --channel dev"])
def test_the_terminal_loads_nothing_of_slack(demo_store, arguments):
    loaded = modules_loaded_by(*arguments.split())
    assert "bot.views.terminal" in loaded and not loaded & {"slack_sdk", "slack_bolt", "bot.slack"}


def test_bad_input_gets_one_line_and_no_traceback():
    run = subprocess.run([sys.executable, "-m", "bot", "why", "なぜ"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1) and "なぜXはYなのか" in run.stderr


def test_why_gives_the_documented_json_with_verbatim_quotes(naze, tmp_path):
    text = "在宅勤務は　ﾗｸです。\n満員電車に乗らなくていいので、在宅勤務は楽です！\n通勤の時間を家事に使えて助かる。"
    (tmp_path / "d.jsonl").write_text(json.dumps({"id": "a", "text": text, "url": "https://example.com/a"}))
    assert "terminal only" in naze("import", "d.jsonl").stdout
    [found] = results(naze("why", "--json", "なぜ在宅勤務は楽なのか"))
    quote = found["reasons"][0]["quotes"][0]

    assert (found["object"], found["impression"]) == ("在宅勤務", "楽") and 0 < found["reasons"][0]["score"] <= 1
    assert "満員電車" in quote["text"] and quote["text"] in text
    assert (quote["document"], quote["url"]) == ("a", "https://example.com/a")


def test_each_line_of_standard_input_gets_a_result(naze, demo_store):
    run = naze(
        "why",
        "--json",
        "--top",
        2,
        "-",
        stdin=f"{QUESTION}\r\nなぜ\r\n\r\nなぜ宇宙は広いのか\r\n".encode("cp932"),
        fails=True,
    )
    answered, unreadable, unknown = results(run)
    assert len(answered["reasons"]) == 2 and "error" in unreadable and unknown["came_up"] is False


def test_a_question_that_a_method_cannot_take_does_not_end_the_batch(naze, demo_store):
    run = naze("why", "--json", "--method", "dep", "-", stdin=f"なぜやめたの\n{QUESTION}\n".encode(), fails=True)
    refused, answered = results(run)
    assert "やめた" in refused["error"] and answered["reasons"]


def test_why_narrows_by_channel_and_days(naze, demo_store):
    [found] = results(
        naze("why", "--json", QUESTION, "--channel", "#sales", "--since", "2026-04-16", "--until", "2026-04-16")
    )
    sources = {quote["source"].split(" · ", 1)[1] for reason in found["reasons"] for quote in reason["quotes"]}
    assert sources in ({"#sales · 2026/4/16"}, {"#sales · 4/16"})


def test_impressions(naze, demo_store):
    [found] = results(naze("impressions", "経費精算", "--json"))
    assert found["impressions"][0]["label"] == "面倒" and found["impressions"][0]["count"] >= 3


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.html", b"<!doctype")])
def test_flow_prints_json_and_saves_each_format(naze, demo_store, tmp_path, name, start):
    [found] = results(naze("flow", "--channel", "general", "--thread", LONG_THREAD, "--json", "-o", name))
    assert (tmp_path / name).read_bytes().startswith(start)
    assert len(found["saliency"]) == 84 and "ノベルティ" in found["plotted"] and found["topics"][0]["start"] == 0
    assert len({stretch["topic"] for stretch in found["topics"] if "予算" in stretch["terms"]}) == 1


def test_too_little_to_chart_is_said_in_words(naze, tmp_path):
    (tmp_path / "a.txt").write_text("田中: 予算の話です\n鈴木: はい")
    assert "Too little to chart" in naze("flow", "a.txt", "-o", "a.png").stderr and not (tmp_path / "a.png").exists()


def test_digest(naze, demo_store, tmp_path):
    run = naze("digest", "--channel", "dev", "--since", "2026-04-20", "--until", "2026-04-24", "--json", "-o", "d.png")
    [found] = results(run)
    assert found.pop("judge") is None and "決済エラー" in found.pop("news")[0]["text"]
    leading = {movement: [topic["terms"][0] for topic in topics] for movement, topics in found.items()}
    assert leading == {"new": ["決済エラー"], "rising": ["在庫連携"], "continuing": [], "fading": ["サーバー移行"]}
    assert (tmp_path / "d.png").exists()


def test_text_cannot_steer_the_terminal(naze, tmp_path):
    (tmp_path / "a.txt").write_text("複合機の\x1b[2J話です")
    naze("import", "a.txt")
    shown = naze("why", "なぜ複合機は人気なのか").stdout
    assert "話です" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"why {QUESTION} --channel nowhere", "no channel nowhere"),
        (f"why {QUESTION} --since 2026-05-01 --until 2026-04-01", "--since is later"),
        (f"why {QUESTION} --since 4/1", "does not match"),
        ("digest --channel dev --since 0001-01-01 --until 9999-12-31", "take years from"),
        ("flow", "Give a FILE"),
        ("flow missing.txt", "does not exist"),
        ("flow --channel dev --thread abc", "no message with the ts"),
        ("flow --channel dev -o a.gif", ".png or .svg or .html"),
        ("flow --channel dev -o missing/a.png", "Cannot write"),
        ("digest --channel dev", "--since and --until"),
    ],
)
def test_mistakes_are_named(naze, demo_store, arguments, message):
    assert message in naze(*arguments.split(), fails=True).said


def test_the_version_is_the_changelog_s_latest(naze):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    assert naze("--version").stdout.split() == ["naze", changelog.split("\n## ")[1].split()[0]]
