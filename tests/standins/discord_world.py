"""What the Discord stand-in holds: servers, people, messages, and their JSON."""

import itertools
import time
from dataclasses import dataclass, field

from discord import Permissions

EPHEMERAL, LOADING = 64, 128
VIEW = Permissions(view_channel=True).value
EVERYDAY = (Permissions.text() | Permissions(view_channel=True)).value
WHEN = "2027-01-01T00:00:00+00:00"


@dataclass
class Message:
    id: int
    channel: int
    author: int
    content: str = ""
    embeds: list = field(default_factory=list)
    components: list = field(default_factory=list)
    flags: int = 0
    pings: bool = False  # it was sent without switching mentions off
    reader: int | None = None  # the one user who sees an ephemeral message or a DM
    at: float = field(default_factory=time.monotonic)
    quotes: "Message | None" = None  # by Discord's reply feature, which mentions its author

    @property
    def text(self):
        """All its words, with embeds, as Markdown."""
        parts = [self.content]
        for embed in self.embeds:
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{row['name']}: {row['value']}" for row in embed.get("fields", [])]
            parts.append(embed.get("footer", {}).get("text"))
        return "\n".join(filter(None, parts))

    @property
    def controls(self):
        """What a press on each button or menu option sends, by label."""
        found = {}
        for item in (item for row in self.components for item in row["components"]):
            data = {"custom_id": item["custom_id"], "component_type": item["type"]}
            for option in item.get("options", [item]):
                found[option["label"]] = data | (
                    {"values": [option["value"]]} if "value" in option else {}
                )
        return found


@dataclass
class Interaction:
    id: int
    user: int
    channel: int
    payload: dict
    at: float = field(default_factory=time.monotonic)
    ack_seconds: float | None = None
    original: Message | None = None
    followups: list = field(default_factory=list)
    modal: dict | None = None
    choices: list | None = None
    expired: bool = False  # set it to end the token's 15 minutes

    @property
    def thinking(self):
        return bool(self.original and self.original.flags & LOADING)

    @property
    def answers(self):
        return ([self.original] if self.original and not self.thinking else []) + self.followups


class Refusal(Exception):
    def __init__(self, status, code=0, retry_after=0):
        self.status = status
        self.body = {"code": code, "message": "Refused", "retry_after": retry_after}


class World:
    """One server with #help, a private #staff, and a role for staff."""

    def __init__(self):
        self._ids = itertools.count((1 << 58) + (1 << 22), (1 << 22) + 1)  # over shards in turn
        self.bot, self.bot_role, self.staff_role = itertools.islice(self._ids, 3)
        self.names = {self.bot: "clerk"}
        self.servers, self.channels, self.dms = {}, {}, {}
        self.server = self.add_server("Shop")
        self.help_channel = self.add_channel("help")
        self.staff_channel = self.add_channel("staff", private=True)

    # Arranging. Add servers and channels before the bot connects.

    def add_server(self, name, *, permissions=EVERYDAY, joined=WHEN):
        server = next(self._ids)
        members = {self.bot: []}
        self.servers[server] = {"name": name, "members": members, "may": permissions, "at": joined}
        return server

    def add_channel(self, name, *, server=None, private=False):
        channel, server = next(self._ids), server or self.server
        overwrites = [
            {"id": server, "type": 0, "allow": 0, "deny": VIEW},
            {"id": self.staff_role, "type": 0, "allow": VIEW, "deny": 0},
            {"id": self.bot, "type": 1, "allow": VIEW, "deny": 0},
        ]
        self.channels[channel] = {"id": channel, "type": 0, "name": name, "guild_id": server}
        self.channels[channel] |= {"position": 0, "permission_overwrites": overwrites * private}
        return channel

    def add_member(self, name, *, server=None, staff=False):
        user = next(self._ids)
        self.names[user] = name
        self.servers[server or self.server]["members"][user] = [self.staff_role] * staff
        return user

    def dm_channel(self, user):
        if user not in self.dms:
            channel = self.dms[user] = next(self._ids)
            self.channels[channel] = {"id": channel, "type": 1, "recipients": [self._user(user)]}
        return self.dms[user]

    # Discord's objects, with the fields that discord.py needs.

    def _user(self, user):
        named = {"id": user, "username": self.names[user], "discriminator": "0", "avatar": None}
        return named | {"bot": user == self.bot}

    def _member(self, server, user):
        place = known(self.servers, server, 10004)
        roles = known(place["members"], user, 10007)
        return {"user": self._user(user), "roles": roles, "joined_at": place["at"], "flags": 0}

    def _membership(self, user, channel):
        server = self.channels[channel].get("guild_id")
        return {"guild_id": server, "member": self._member(server, user)} if server else {}

    def _server(self, server):
        place = known(self.servers, server, 10004)
        here = [one for one in self.channels.values() if one.get("guild_id") == server]
        own = {"id": self.bot_role, "name": "clerk", "position": 2, "tags": {"bot_id": self.bot}}
        own["managed"] = True
        everyone = {"id": server, "name": "@everyone", "permissions": place["may"]}
        return {
            "id": server,
            "name": place["name"],
            "roles": [everyone, own, {"id": self.staff_role, "name": "Staff", "position": 1}],
            "channels": [one for one in here if one["type"] == 0],
            "threads": [one for one in here if one["type"] == 11],
            "members": [self._member(server, self.bot)],
        }

    def _message(self, message):
        drawn = self._plain_message(message)
        if quoted := message.quotes:
            drawn["message_reference"] = {"message_id": quoted.id, "channel_id": quoted.channel}
            drawn["referenced_message"] = self._plain_message(quoted)
            drawn["mentions"].append(self._user(quoted.author))
        return drawn

    def _plain_message(self, message):
        return self._membership(message.author, message.channel) | {
            "id": message.id,
            "type": 19 if message.quotes else 0,
            "channel_id": message.channel,
            "author": self._user(message.author),
            "content": message.content,
            "embeds": message.embeds,
            "flags": message.flags,
            "mentions": [self._user(self.bot)] * (f"<@{self.bot}>" in message.content),
            "mention_roles": [self.bot_role] * (f"<@&{self.bot_role}>" in message.content),
        }


def known(things, key, code):
    if key not in things:
        raise Refusal(404, code)
    return things[key]
