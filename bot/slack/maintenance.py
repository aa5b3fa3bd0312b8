"""Routine work: retention, erasing from the disk, and checking that Slack still accepts the token."""

import logging

from bot.slack.api import BAD_TOKEN, FAILURES, error_name
from bot.slack.context import AppContext
from engine.errors import NazeError
from engine.period import DAY

log = logging.getLogger(__name__)
_SCRUB_EVERY = DAY / 2  # so that deleted text leaves the disk within a day, even if one try fails
_KEYS_KEPT = 7 * DAY


async def clean_up(context: AppContext) -> None:
    store, now = context.store, context.clock()
    try:
        await context.receive(context.inbox.tidy, now - _KEYS_KEPT)
        await context.write(store.forget.catch_up)
        if erased := await context.write(store.erase.apply_rules):
            log.info("Erased %d messages that are past the retention period or in excluded channels", erased)
        if now - float(await context.write(store.facts.get, "scrubbed") or 0) >= _SCRUB_EVERY and await context.write(
            store.erase.scrub
        ):
            await context.write(store.facts.set, "scrubbed", str(now))
    except NazeError as error:
        log.error("Could not erase deleted text from the disk, and will try again within the hour. %s", error)


async def check_slack(context: AppContext) -> None:
    try:
        await context.api.call("auth.test")
    except FAILURES as error:
        name = error_name(error)
        fault = f"Slack refused the bot token ({name})." if name in BAD_TOKEN else f"Cannot reach Slack ({name})."
        if context.faults.get("slack") != fault:
            log.error(
                "%s %s",
                fault,
                "Set a new SLACK_BOT_TOKEN and restart naze" if name in BAD_TOKEN else "naze keeps trying",
            )
        context.faults["slack"] = fault
    else:
        context.faults.pop("slack", None)
