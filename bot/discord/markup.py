"""Between plain text and Discord's Markdown."""

import re

import discord

from bot.discord.ids import tagged

_LIVE = re.compile(
    r"""
    (?P<url> https?:// (?: [^\s<>()] | \( [^\s<>()]* \) )+ (?<! [.,;:!?'"\]] ) )
    | (?P<indent> ^ [^\S\n]* (?: \d+ (?=\.) )? ) (?P<opener> [#+.-] )  # a heading or a list
    | (?P<mark> [\\*_~|`\[\]<>] | @ (?= everyone | here ) )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_USER = re.compile(r"<@!?(\d+)>")
_CHANNEL = re.compile(r"<#(\d+)>")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def escape(text: str) -> str:
    """Markdown that shows exactly `text`. A URL stays a link to itself, with no preview."""
    return _LIVE.sub(_inert, text)


def _inert(found: re.Match[str]) -> str:
    if found["url"]:
        return f"<{found['url']}>"
    return f"{found['indent'] or ''}\\{found['opener'] or found['mark']}"


def accounts_in(text: str) -> str:
    """A command's words, with each mention as the account that it names."""
    return _USER.sub(lambda found: tagged(found[1]), text)


def calls_to(bot: int, message: discord.Message) -> list[int]:
    """What a message mentions of the bot: its user, or its role, which has the same name."""
    roles = [role.id for role in message.role_mentions if role.tags and role.tags.bot_id == bot]
    return [user.id for user in message.mentions if user.id == bot] + roles


def speaks_to(bot: int, message: discord.Message) -> bool:
    """Whether a message in a ticket's thread is for the bot.

    Discord's reply feature mentions the bot unwritten. Under a customer's words, which the bot
    posted, that is an answer to the customer. Under the bot's own answer, it is a follow-up.
    """
    if {bot, *calls_to(bot, message)} & {*message.raw_mentions, *message.raw_role_mentions}:
        return True
    quoted = message.reference and message.reference.resolved
    return (
        isinstance(quoted, discord.Message)
        and quoted.author.id == bot
        and quoted.type in (discord.MessageType.reply, discord.MessageType.chat_input_command)
    )


def unwritten_mentions(message: discord.Message) -> str:
    """The colleague whom Discord's reply feature mentions, as if that had been typed first."""
    written = {message.author.id, *message.raw_mentions}
    return "".join(
        f"@{user.display_name} "
        for user in message.mentions
        if not (user.bot or user.id in written)
    )


def words_of(message: discord.Message, bot: int) -> str:
    """What a message says, as its reader sees it, less the mention that calls the bot."""
    call = "<@[!&]?(?:{})>".format("|".join(map(str, [bot, *calls_to(bot, message)])))
    text = re.sub(rf"^\s*{call}[,:]?|{call}", "", message.content).strip()
    if text.startswith("/"):
        return accounts_in(text)
    users = {str(user.id): user.display_name for user in message.mentions}
    channels = {str(channel.id): channel.name for channel in message.channel_mentions}
    text = _USER.sub(lambda found: "@" + users.get(found[1], "someone"), text)
    text = _CHANNEL.sub(lambda found: "#" + channels.get(found[1], "channel"), text)
    return _EMOJI.sub(r"\1", text)
