"""Firewalls, proxies and certificates between naze and Slack."""

import asyncio
import socket
import ssl
import subprocess

import aiohttp
import pytest

from bot.slack import sockets
from engine.errors import NazeError
from tests.fake_slack import FakeSlack
from tests.slack.harness import QUESTION, ask, ask_privately, health, running, until
from tests.sources.fake_web import FakeWeb


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(sockets, "ATTEMPT_SECONDS", 0.5)
    monkeypatch.setattr(sockets, "_LONGEST_PAUSE", 0.01)


def urls_issued(slack):
    return sum(method == "apps.connections.open" for method, _ in slack.calls)


@pytest.mark.parametrize(("fault", "cause"), [("refused", "HTTP 403"), ("silent", "TimeoutError")])
async def test_a_blocked_socket_ends_the_start_with_its_cause(slack, folder, impatient, fault, cause):
    slack.socket_fault = fault
    with pytest.raises(NazeError, match=rf"WebSocket to Slack does not open \({cause}\).*--http"):
        async with running(slack, folder):
            pass


async def test_health_fails_until_the_first_socket_opens(slack, team, folder, impatient):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]

    async def watch():
        await until(lambda: urls_issued(slack))
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/healthz") as response:
            await until(lambda: urls_issued(slack) > 1)
            slack.socket_fault = None
            return response.status

    slack.socket_fault, watching = "refused", asyncio.create_task(watch())
    async with running(slack, folder, port=port) as server:
        assert (await watching, (await health(server))[0]) == (503, 200)


@pytest.mark.parametrize("ending", ["drop_sockets", "refresh_sockets"])
async def test_a_socket_blocked_later_is_tried_with_new_urls_and_the_gap_is_read(
    slack, team, server, impatient, ending
):
    slack.socket_fault = "refused"
    await getattr(slack, ending)()
    await until(lambda: urls_issued(slack) > 2)
    await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
    assert (await health(server))[0] == 503

    slack.socket_fault = None
    assert (await slack.next_post()).links and (await health(server))[0] == 200


@pytest.mark.parametrize(("fault", "advice"), [("refused", "firewall"), ("disabled", "Turn Socket Mode on")])
async def test_doctor_opens_a_socket(slack, team, doctor, fault, advice):
    slack.socket_fault = fault
    assert advice in await doctor()


async def test_no_proxy_is_honoured(slack, team, folder, monkeypatch):
    with FakeWeb() as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        async with running(slack, folder):
            assert (await ask_privately(slack, team.general, team.aoki, QUESTION)).links
    assert not proxy.requests


class TestOverTls:
    @pytest.fixture
    def root(self, tmp_path, monkeypatch):
        """A certificate that signs itself, on a machine whose Python has no roots."""
        command = (
            "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out root.pem "
            "-subj /CN=fake -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
        for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
            monkeypatch.setenv(name, str(tmp_path / "missing"))
        return str(tmp_path / "root.pem")

    @pytest.fixture
    async def slack(self, root, tmp_path):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(root, tmp_path / "key.pem")
        async with FakeSlack(tls) as slack:
            yield slack

    async def test_mozillas_roots_stand_in_for_missing_ones(self, slack, team, folder, root, monkeypatch):
        monkeypatch.setattr("certifi.where", lambda: root)
        async with running(slack, folder):
            assert (await ask(slack, team.general, team.aoki, QUESTION)).links
            assert (await ask_privately(slack, team.general, team.aoki, QUESTION)).visible_to

    async def test_an_untrusted_certificate_is_named_and_the_advice_works(self, team, doctor, root):
        report = await doctor()
        assert "does not trust the certificate" in report and "SSL_CERT_FILE" in report and "network" not in report
        await doctor(fails=False, SSL_CERT_FILE=root)
