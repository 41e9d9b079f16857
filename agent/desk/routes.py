"""Where the clerk and the counter hand things to the desk."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from agent.changes import disputing
from agent.desk import (
    backoffice,
    board,
    closing,
    handoff,
    learning,
    news,
    relinking,
    requests,
    threads,
)
from agent.desk.handoff import overrules
from agent.desk.posts import desk
from agent.messages import FORM, Reply
from agent.office import Office
from agent.turn import FormOpener, Handler, Turn
from db import tickets
from db.database import Connection

__all__ = ["overrules"]

# Commands take their options by name. The clerk lets only staff reach a staff command.
COMMANDS: dict[str, Handler] = {
    "leave": closing.leave,
    "updates": news.updates,
    "tickets": closing.list_open,
    "reply": threads.reply,
    "note": threads.note,
    "close": closing.close,
    "teach": learning.teach,
    "lookup": backoffice.lookup,
    "vouch": backoffice.vouch,
    "shipped": backoffice.shipped,
    "delivered": backoffice.delivered,
    "refunded": backoffice.refunded,
    "notice": board.notice,
    "pause": board.pause,
    "resume": board.resume,
}
# Presses go by what precedes the first colon of the id, and take the rest of it.
PRESSES: dict[str, Handler] = {
    "leave": closing.leave,
    "rate": closing.rate,
    "helped": learning.helped,
    "updates": news.updates,
}
STAFF_PRESSES: dict[str, Handler] = {
    "claim": threads.claim,
    "send": threads.send_held,
    "keep": threads.keep_open,
    "close": closing.close,
    "cards": requests.show,
    "anyway": backoffice.anyway,
    "unpin": board.unpin,
    f"{FORM}reply": threads.reply_submitted,
    f"{FORM}note": threads.note_submitted,
    f"{FORM}faq": learning.submitted,
}
# A form's id is `form:NAME:…`. Its submission is the press `form:NAME`.
FORMS: dict[str, FormOpener] = {
    "reply": threads.reply_form,
    "note": threads.note_form,
    "faq": learning.form,
}
JOBS: tuple[Callable[[Office], Awaitable[None]], ...] = (
    relinking.close_parted,
    closing.move_stranded,
    closing.follow_up,
    disputing.tell_staff,
    requests.remind,
    news.send,
)


async def takes(turn: Turn) -> bool:
    """Deal with a typed message that is the desk's and not the bot's."""
    if not turn.incoming.ticket:
        return await handoff.takes(turn)
    await threads.written(turn)
    return True


async def addressed(office: Office, reply: Reply) -> Reply:
    """A reply to staff about a ticket, with the ticket's thread filled in if it has one."""
    async with office.db.read() as conn:
        ticket = await tickets.get(conn, reply.address, reply.ticket)
    return replace(reply, thread=ticket.thread) if ticket else reply


async def thread_started(conn: Connection, ticket: str, thread: str) -> None:
    """Remember the thread that a ticket's first post made."""
    await tickets.set_thread(conn, ticket, thread)


async def ticket_in(office: Office, thread: str) -> str:
    async with office.db.read() as conn:
        ticket = await tickets.in_thread(conn, desk(office), thread)
    return str(ticket.id) if ticket else ""
