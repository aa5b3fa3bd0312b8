"""Who will read a reply."""

from bot.slack.access import Access, Readers
from bot.slack.replies.entries import Destination


async def readers_of(to: Destination, access: Access) -> Readers:
    if not to.is_private:
        return await access.of_channel(to.channel)
    person = await access.of_person(to.person)
    if not to.is_about_post:
        return person
    post = await access.of_channel(to.channel)  # so that more quotes match the answer above them
    is_confirmed = person.is_confirmed and post.is_confirmed
    return Readers(person.audience & post.audience, is_confirmed, is_confined=post.is_confined)


async def may_post(to: Destination, access: Access, bot_user: str) -> bool:
    """Nobody posts through naze where they are not. Only a button or a shortcut could try."""
    return to.is_private or not to.is_pressed or await access.has_all(to.channel, to.person, bot_user)
