"""Telling members how to use naze: when they ask, when they only greet or thank it, and when it is invited."""

from bot.requests.types import HelpCommand, RemarkCommand
from bot.slack.handlers.context import HandlerContext
from bot.views.slack import conversation, notices
from bot.views.slack.blocks import Reply


async def show_help(_command: HelpCommand, _context: HandlerContext) -> Reply:
    return notices.help_()


async def remark(command: RemarkCommand, _context: HandlerContext) -> Reply:
    return conversation.remark_reply(command.remark)


async def greet(context: HandlerContext) -> Reply:
    channel = context.to.channel
    name = (await context.app.access.channel_info(channel))["name"]
    is_kept = await context.app.write(context.store.messages.name_channel, channel, name)
    return notices.greeting() if is_kept else notices.not_reading(channel)
