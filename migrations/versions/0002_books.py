"""Puts on each order what only its proposals knew: what an undecided return is owed, what staff
have said that they did, and what WooCommerce was paid before it rewrote the total."""

import json
from collections import Counter
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Row = dict[str, Any]
PACKED = ("items", "returns", "changed_from")
CHANGED = ("status", "returns", "refunded", "balance", "paid", "changed_from")
UNSHIPPED = ("unpaid", "payment_failed", "processing")
ORDERS = sa.table("orders", *map(sa.column, ("key", "source", "total", "items", *CHANGED)))
PROPOSALS = sa.table(
    "proposals", *map(sa.column, ("order_key", "tool", "state", "arguments", "details", "at"))
)


def upgrade() -> None:
    conn, rewritten = op.get_bind(), set[str]()
    confirmed = PROPOSALS.c.state.in_(("with_staff", "done")) & (PROPOSALS.c.order_key != "")
    for made in conn.execute(sa.select(PROPOSALS).where(confirmed).order_by(PROPOSALS.c.at)).all():
        this = ORDERS.c.key == made.order_key
        if not (row := conn.execute(sa.select(ORDERS).where(this)).mappings().first()):
            continue
        before = dict(row) | {name: json.loads(row[name] or "{}") for name in PACKED}
        order, details = dict(before), json.loads(made.details)
        if made.state == "with_staff":
            _owe(order, details.get("recorded"))
        elif details.get("by_hand"):
            _record(order, made.tool, json.loads(made.arguments))
        elif "sent" in details:
            if order["source"] == "woocommerce" and made.order_key not in rewritten:
                rewritten.add(made.order_key)
                _remember_payment(order, details["sent"]["paid"])
            if details.get("handled"):
                _settle(order, made.tool)
        if order != before:
            said = {name: before[name] for name in CHANGED[:-1] if order[name] != before[name]}
            order["changed_from"] = said | before["changed_from"]
            values = {name: order[name] for name in CHANGED if order[name] != before[name]}
            values |= {name: json.dumps(order[name]) for name in PACKED if name in values}
            conn.execute(sa.update(ORDERS).where(this).values(values))


def _owe(order: Row, recorded: Row | None) -> None:
    order["returns"] = lines = [dict(line) for line in order["returns"]]
    own = lines[slice(*recorded["lines"])] if recorded else []
    waiting = [line for line in own if line["status"] == "requested"]
    if recorded and waiting and order["status"] != "refunded":
        waiting[0]["balance"] = recorded["amount"]


def _record(order: Row, tool: str, arguments: Row) -> None:
    """No amount was kept, so this only stops the same refund from being asked for again."""
    if tool == "cancel_order" and order["source"] == "export" and order["status"] in UNSHIPPED:
        unpaid = order["status"] != "processing" and order["paid"] is None
        order.update(status="cancelled", paid=0 if unpaid else order["paid"])
    if tool in ("return_items", "exchange_items") and order["source"] != "shopify":
        left: Counter[str] = Counter()
        for item in order["items"]:
            left[item["sku"]] += item["quantity"]
        for line in order["returns"]:
            left[line["sku"]] -= line["quantity"] * (line["status"] != "declined")
        order["returns"] = order["returns"] + [
            {"sku": sku, "quantity": count, "status": "completed"}
            for sku, count in (Counter[str](arguments["items"]) & left).items()
        ]


def _remember_payment(order: Row, paid: int) -> None:
    if paid and paid != order["paid"] and order["status"] != "refunded":
        kept = paid - order["refunded"]
        owing = min(order["total"] - kept, max(order["total"] - paid, 0))
        order.update(paid=paid, balance=-max(kept, 0) if order["status"] == "cancelled" else owing)


def _settle(order: Row, tool: str) -> None:
    due, cancelled = order["balance"], order["status"] == "cancelled"
    if tool not in ("return_items", "exchange_items") and cancelled == (tool == "cancel_order"):
        paid, refunded = order["paid"] + max(due, 0), order["refunded"] + max(-due, 0)
        order.update(paid=paid, refunded=refunded, balance=0)
