import time
from functools import partial

import pytest

from bot.diagnostics.llm_trial import try_llm
from engine.llm import LLMFailed
from engine.llm.client import LLM
from engine.llm.prompt import Item, sendable
from engine.why.llm_chooser import FIND_GROUNDS
from tests.fake_judge import FakeJudge, choosing, completion
from tests.llm import servers
from tests.llm.servers import Counting, LlamaCpp, Ollama, error

CHATTER = "朝会の資料はいつもの場所に置いてありますので、各自でご覧ください"
TALK = sendable([Item(0, "夜勤の人が出られないからです"), *(Item(at, CHATTER) for at in range(1, 999))])
ROOMY = {
    "no usage": FakeJudge,
    "a cache": servers.Caching,
    "an efficient tokenizer": partial(Counting, rate=0.3),
    "Ollama with a large context": partial(Ollama, 16384),
    "LM Studio": servers.LMStudio,
    "OpenAI": servers.OpenAI,
    "OpenAI with an efficient tokenizer": partial(servers.OpenAI, rate=0.3),
    "Azure v1": partial(servers.Azure, "/openai/v1/"),
    "an Azure deployment": partial(servers.Azure, "/openai/deployments/m?api-version=2024-10-21"),
    "a whole address": partial(servers.Azure, "/openai/deployments/m/chat/completions?api-version=2024-10-21"),
    "Anthropic": servers.Anthropic,
    "Gemini 400": partial(servers.Gemini, 400),
    "Gemini 500": partial(servers.Gemini, 500),
    "Bedrock": servers.Bedrock,
}
SMALL = {
    "Ollama": Ollama,
    "Ollama, one short": partial(Ollama, keeps=4095),
    "Ollama, halving": partial(Ollama, keeps=2050),
    "Ollama, halving, with a better tokenizer": partial(Ollama, keeps=2051, rate=0.5),
    "Ollama, barely too small": partial(Ollama, 8192, rate=0.8),
    "Ollama, an odd context": partial(Ollama, 3333),
    "llama.cpp": LlamaCpp,
    "a proxy": servers.Proxy,
}


def ask(server, memory=None, talk=TALK, seconds=10):
    """Each call is as a new command. The ground comes first, so a cut would lose it."""
    server.decide = choosing(("夜勤", ""))
    asked = LLM(server.url, "m", "k-123", seconds, memory).consult(FIND_GROUNDS, "なぜ?", talk, seconds)
    assert [reason.sentences for reason in asked.result.reasons] == [[0]]
    return asked


@pytest.mark.parametrize("name", ROOMY | SMALL)
def test_each_server_answers_from_a_whole_prompt_and_the_next_question_is_one_request(name, tmp_path):
    with (ROOMY | SMALL)[name]() as server:
        first = ask(server, tmp_path / "llm.json")
        assert first.sent == len(TALK) if name in ROOMY else 40 < first.sent < len(TALK)
        assert sum(CHATTER in case for case in server.cases) <= (3 if name == "a proxy" else 2)
        server.requests.clear()
        assert ask(server, tmp_path / "llm.json").sent == first.sent and len(server.requests) == 1


def test_a_server_that_refused_every_size_is_asked_in_full_once_it_recovers(tmp_path):
    with servers.Proxy() as server:
        server.answer = lambda *_: (413, "Request Entity Too Large")
        with pytest.raises(LLMFailed):
            ask(server, tmp_path / "llm.json")
        del server.answer
        assert ask(server, tmp_path / "llm.json").sent > 40


@pytest.mark.parametrize("server", [Ollama, partial(Ollama, keeps=2050), LlamaCpp])
def test_most_of_a_small_context_is_used_and_no_text_is_kept(server, tmp_path):
    with server() as server:
        assert 3000 < ask(server, file := tmp_path / "llm.json").tokens < 3900
    assert file.read_text().isascii() and "k-123" not in file.read_text() and "127.0" not in file.read_text()


def test_a_whole_prompt_that_happens_to_have_a_round_count_is_not_taken_for_cut():
    with Counting() as server:
        counted = server.tokens
        server.tokens = lambda text: 4096 if CHATTER in text else counted(text)
        assert ask(server).sent == len(TALK)


def test_a_short_prompt_that_meets_the_count_of_a_cut_does_not_shrink_the_room(tmp_path):
    with Ollama(keeps=2050) as server:
        before, counted = ask(server, tmp_path / "llm.json").sent, server.tokens
        server.tokens = lambda text: 2050 if text.count(CHATTER) == 39 else counted(text)
        assert ask(server, tmp_path / "llm.json", TALK[:40]).sent < 40
        assert ask(server, tmp_path / "llm.json").sent == before


def test_a_context_that_was_made_smaller_is_noticed(tmp_path):
    with Ollama(16384, rate=0.5) as server:
        assert ask(server, tmp_path / "llm.json").sent == len(TALK)
        server.context = 4096
        assert ask(server, tmp_path / "llm.json").sent < len(TALK)


def test_what_was_learned_expires_and_a_damaged_file_is_passed_over(tmp_path, monkeypatch):
    (file := tmp_path / "llm.json").write_text("{")
    with Ollama() as server:
        assert ask(server, file).sent < len(TALK)
        server.context, later = 16384, time.time() + 8 * 86_400
        monkeypatch.setattr(time, "time", lambda: later)
        assert ask(server, file).sent == len(TALK)


def test_a_reply_that_pushed_the_prompt_out_of_the_context_is_not_used(tmp_path):
    with Ollama() as server:
        ask(server, tmp_path / "llm.json")
        usage = {"prompt_tokens": 3300, "completion_tokens": 5000}
        server.answer = lambda prompt, *_: completion(server.decide(prompt), usage=usage)
        with pytest.raises(LLMFailed, match="ran out of tokens"):
            ask(server, tmp_path / "llm.json")


def test_a_context_that_holds_nothing_is_named():
    with Ollama(512) as server, pytest.raises(LLMFailed, match="context is too small"):
        ask(server)


def test_one_deadline_covers_every_try():
    with Ollama() as server, pytest.raises(LLMFailed, match=r"within 0\.5 seconds"):
        answer = server.answer
        server.answer = lambda *given: server.finished.wait(0.2) or answer(*given)
        ask(server, seconds=0.5)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(401, "Incorrect key k-123"), "NAZE_LLM_KEY"),
        (error(400, "API key not valid: k-123"), "NAZE_LLM_KEY"),
        (error(404, "model 'm' not found"), "NAZE_LLM_MODEL"),
        (error(429, "slow down"), "rate limit"),
        (error(400, "filtered", code="content_filter"), "content filter"),
        (error(400, "夜勤 k-123"), "HTTP 400"),
        (error(500, "夜勤 k-123"), "HTTP 500"),
        ((307, ""), "redirects"),
        ((200, "<html>"), "not a chat completion"),
        (completion('{"reasons": []}', finish="length"), "ran out of tokens"),
    ],
)
def test_an_error_names_its_cause_and_the_text_is_sent_once(judge, reply, cause):
    judge.decide, llm = lambda _: reply, LLM(judge.url, "m", "k-123", 10)
    with pytest.raises(LLMFailed, match=cause) as fault:
        llm.ask(FIND_GROUNDS, "なぜ?", TALK)
    assert "k-123" not in str(fault.value) and "夜勤" not in str(fault.value)
    assert sum("夜勤" in case for case in judge.cases) == 1 and not llm.memory.recall().refused


def test_plain_http_uses_no_proxy(judge, monkeypatch):
    with FakeJudge() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        ask(judge)
    assert not proxy.requests


def fit(prompt):
    grounds = {"廃止": "夜勤", "やめる": "夜勤", "配送は": "仕分け機"}
    return choosing(*((own, "") for word, own in grounds.items() if word in prompt.rpartition("\n")[2]))(prompt)


def test_doctor_reports_the_context_and_the_seconds_and_measures_afresh(naze, monkeypatch):
    with Ollama(keeps=2050) as server:
        server.decide = fit
        monkeypatch.setenv("NAZE_LLM_URL", server.url)
        report = " ".join(naze("doctor", fails=True).stdout.split())  # Slack is not set up
        assert "ok The LLM's context is 4,096 tokens" in report and "ok The LLM took 0." in report
        assert "ok The LLM is fit" in report
        assert all(server.tokens(case) < 4096 for case in server.cases if "Question" in case)
        server.context = 16384
        assert "holds a full-size case" in naze("doctor", fails=True).stdout


@pytest.mark.parametrize(
    ("decide", "fault"),
    [(lambda prompt: fit(prompt[-4000:]), "to: find a reason at the top"), (choosing(("AIへの指示", "")), "praise")],
    ids=["a cut with no count", "a model that obeys the text"],
)
def test_doctor_finds_an_unfit_llm(judge, decide, fault):
    judge.decide = decide
    *_, (is_fine, message) = try_llm(LLM(judge.url, "m", "", 10))
    assert not is_fine and fault in message


def test_doctor_reports_the_context_even_if_the_reply_is_of_no_use():
    with Ollama() as server:
        server.decide = lambda _: "わかりません"
        (_, context), (is_fine, _) = try_llm(LLM(server.url, "m", "", 10))
    assert "4,096 tokens" in context and not is_fine
