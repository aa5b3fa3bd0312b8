"""What `naze doctor` checks."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from bot.diagnostics.llm_trial import try_llm
from bot.diagnostics.samples import sample_blocks
from bot.llm import llm_for
from bot.settings import Settings
from bot.slack.api import FAILURES, SCOPES, Api, error_name, new_session
from bot.slack.sockets import check_socket
from bot.stores import cluster_of, open_store
from bot.views.formatting import Formatter
from bot.views.schedules import schedule_text, trouble_text
from engine.errors import NazeError
from engine.store.database import StoreError
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store

_SPARE_BYTES = 100 * 2**20
_RESTORE = "Restore a backup, or move the folder aside: naze reads Slack again."


class CheckResult(NamedTuple):
    is_fine: bool
    message: str


async def check_everything(settings: Settings) -> list[CheckResult]:
    """A fault ends its own line of checks, and the others go on."""
    results: list[CheckResult] = []
    team = ""
    try:
        with open_store(settings) as store:
            team = store.facts.get("team")
            results.extend(_check_store(store, settings))
            results.extend(_check_digests(store, settings))
    except StoreError as error:
        results.append(
            CheckResult(False, f"{error} If its owner and the free space are right, it is damaged. {_RESTORE}")
        )
    except NazeError as error:
        results.append(CheckResult(False, str(error)))
    results += await asyncio.to_thread(_check_llm, settings)
    try:
        async for result in _check_slack(settings, team):
            results.append(result)
    except NazeError as error:
        results.append(CheckResult(False, str(error)))
    except FAILURES as error:
        results.append(
            CheckResult(
                False,
                f"Slack would not list naze's channels ({error_name(error)}). Mend the faults above, or try later.",
            )
        )
    return results


def _check_store(store: Store, settings: Settings) -> Iterator[CheckResult]:
    path = store.database.path
    if faults := store.database.faults():
        yield CheckResult(False, f"The store {path} is damaged ({faults[0][:80]}). {_RESTORE}")
    else:
        yield CheckResult(True, f"The store {path} is sound.")
    if exposed := [file for file in path.parent.glob("*.sqlite3*") if file.stat().st_mode & 0o077]:
        yield CheckResult(False, f"Others can read the store. Run: chmod 600 {' '.join(map(str, exposed))}")
    needed, free = 2 * path.stat().st_size + _SPARE_BYTES, shutil.disk_usage(path.parent).free
    if free < needed:
        yield CheckResult(
            False,
            f"{free >> 20:,} MiB are free, and erasing deleted text needs {needed >> 20:,}. Free some space.",
        )
    known = {name for origin in store.read.channels(OPERATOR) for name in (origin.name, origin.channel)}
    for name in sorted(settings.excluded - known):
        yield CheckResult(True, f"NAZE_EXCLUDE_CHANNELS names {name}, which naze has not met. Check its spelling.")
    if cluster := cluster_of(store, settings):
        yield CheckResult(
            True, f"OpenSearch holds {sum(held.documents for held in cluster.files(OPERATOR)):,} documents."
        )


def _check_digests(store: Store, settings: Settings) -> Iterator[CheckResult]:
    formatter = Formatter(store.read.people(), settings.zone, time.time())
    names = {origin.channel: origin.name for origin in store.read.channels(OPERATOR)}
    last_running, on_time = float(store.facts.get("heard_until") or 0), 0
    for schedule in store.schedules.all():
        if trouble := trouble_text(schedule, last_running, formatter):
            yield CheckResult(False, f"Digest {schedule_text(schedule, names, formatter)}. {trouble}")
        else:
            on_time += 1
    if on_time:
        yield CheckResult(True, f"{on_time} digest{' is' if on_time == 1 else 's are'} on schedule.")


def _check_llm(settings: Settings) -> list[CheckResult]:
    """Only fictional text is sent, so it does not matter which jobs may use the LLM."""
    llm = llm_for(settings, min(settings.llm_for))
    return [CheckResult(*finding) for finding in try_llm(llm)] if llm else []


async def _check_slack(settings: Settings, stored_team: str) -> AsyncIterator[CheckResult]:
    async with new_session() as session:
        api = Api(settings, session)
        me = await api.identify()
        yield CheckResult(True, f"SLACK_BOT_TOKEN works, for {me.url}")
        if stored_team not in ("", me.team):
            yield CheckResult(False, "The store belongs to another workspace. Set NAZE_DATA to another folder.")
        if missing := sorted(SCOPES - (SCOPES if me.scopes is None else me.scopes)):
            yield CheckResult(
                False,
                f"The app lacks the scopes {', '.join(missing)}. "
                "Paste deploy/manifest.yaml under App Manifest, and reinstall it.",
            )
        elif me.scopes:
            yield CheckResult(True, "The app has every scope that it needs.")
        if settings.signing_secret and not settings.app_token:
            yield CheckResult(
                True, "SLACK_SIGNING_SECRET is set and SLACK_APP_TOKEN is not, so run `naze serve --http`."
            )
        else:
            try:
                await check_socket(api)
                yield CheckResult(True, "SLACK_APP_TOKEN works, and a socket to Slack opens.")
            except NazeError as error:
                yield CheckResult(False, str(error))
        async for result in _check_blocks(api):
            yield result
        channels = await api.own_channels()
        advice = "" if channels else " In a channel, type: /invite @naze"
        yield CheckResult(
            bool(channels), f"naze is in {len(channels)} channel{'' if len(channels) == 1 else 's'}.{advice}"
        )


async def _check_blocks(api: Api) -> AsyncIterator[CheckResult]:
    """Nothing is posted, and no text of the team's is sent."""
    messages, home = await asyncio.to_thread(sample_blocks)
    try:
        faults = {name: await api.block_faults("blocks", blocks) for name, blocks in messages.items()}
        faults["the App Home"] = await api.block_faults("view", {"type": "home", "blocks": home})
    except FAILURES as error:
        yield CheckResult(
            False, f"Slack would not check the layout of naze's replies ({error_name(error)}). Try later."
        )
        return
    for name in filter(faults.get, faults):
        advice = "Upgrade naze, or report this line to its developers."
        yield CheckResult(False, f"Slack refuses the layout of {name}: {'; '.join(faults[name][:3])}. {advice}")
    if not any(faults.values()):
        yield CheckResult(True, f"Slack accepts the layout of all {len(faults)} kinds of reply.")
