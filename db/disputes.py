"""A file that says an order shipped without a change made here becomes a request to staff."""

import secrets
from datetime import datetime

from pydantic_core import to_jsonable_python
from sqlalchemy import select

from db import proposals
from db.database import Connection
from db.overwriting import Dispute
from db.proposals import Proposal, State
from db.records import Item, Order
from db.tables import chat

TOOL = "shipped_anyway"
HOW = {
    "status": "although it was cancelled",
    "items": "with other items than it was changed to",
    "address": "to another address than it was changed to",
}


async def add(conn: Connection, ours: Order, theirs: Order, kind: Dispute, now: datetime) -> str:
    """Returns what it is about, for the owner."""
    made = chat.proposals.c
    asker = select(made.account).where(made.order_key == ours.key, made.state == State.DONE)
    about = {
        "status": [],
        "items": [f"Changed to: {_listed(ours.items)}", f"Shipped: {_listed(theirs.items)}"],
        "address": [f"Changed to: {ours.address}", f"Shipped to: {theirs.address}"],
    }
    what = f"a file says that order {ours.number} has shipped {HOW[kind]}"
    shipped = to_jsonable_python(theirs, include={"status", "items", "total", "discount"})
    request = Proposal(
        id=secrets.token_hex(8),
        account=await conn.scalar(asker.order_by(made.at.desc()).limit(1)) or "",
        email=ours.email or "",
        channel="",
        tool=TOOL,
        order_key=ours.key,
        arguments={"kind": kind, "shipped": shipped},
        effect="\n".join([f"check order {ours.number}, marked shipped {HOW[kind]}", *about[kind]]),
        state=State.WITH_STAFF,
        details={"for_staff": what, "untold": True},
        at=now,
        expires_at=now,
    )
    await proposals.add(conn, request)
    return what


def _listed(items: tuple[Item, ...]) -> str:
    return ", ".join(f"{item.quantity} × {item.name or item.sku}" for item in items)


async def untold(conn: Connection) -> list[Proposal]:
    made = chat.proposals.c
    found = await proposals.where(conn, made.state == State.WITH_STAFF, made.tool == TOOL)
    return [request for request in found if request.details["untold"]]
