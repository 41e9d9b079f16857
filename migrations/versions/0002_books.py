"""Puts on each order what only its proposals knew: what an undecided return is owed, what staff
have said that they did, and what WooCommerce was paid before it rewrote the total."""

import json
import re
from collections import Counter, defaultdict
from copy import deepcopy
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Row = dict[str, Any]
PACKED = ("address", "items", "returns", "changed_from", "arguments", "details")
LIVE = ("shopify", "woocommerce")
NOT_PAID = ("unpaid", "payment_failed")
UNSHIPPED = (*NOT_PAID, "processing")
OFFERED_FOR = timedelta(minutes=30)
TAX = "\nThe store works out tax again for a new address, so the total may change."


def upgrade() -> None:
    conn = op.get_bind()
    orders, proposals = _table(conn, "orders"), _table(conn, "proposals")
    sold = "SELECT sku, coalesce(price, 0) price, name FROM variants JOIN products USING (handle)"
    shelf = {row["sku"]: dict(row) for row in conn.exec_driver_sql(sold).mappings()}
    asked: dict[str, list[Row]] = defaultdict(list)
    standing = proposals.c.state.in_(("waiting", "with_staff", "done"))
    for row in _read(conn, sa.select(proposals).where(standing).order_by(proposals.c.expires_at)):
        asked[row["order_key"]].append(row)
    for key, requests in asked.items():
        for order in _read(conn, sa.select(orders).where(orders.c.key == key)):
            before, as_stored = deepcopy(order), deepcopy(requests)
            _catch_up(order, requests, shelf)
            if said := {name: before[name] for name in order if order[name] != before[name]}:
                order["changed_from"] = said | (before["changed_from"] or {})
            _write(conn, orders, "key", before, order)
            for old, new in zip(as_stored, requests, strict=True):
                _write(conn, proposals, "id", old, new)


def _table(conn: sa.Connection, name: str) -> sa.TableClause:
    columns = sa.inspect(conn).get_columns(name)
    return sa.table(name, *(sa.column(each["name"], each["type"]) for each in columns))


def _read(conn: sa.Connection, query: sa.Select[Any]) -> list[Row]:
    return [
        {name: json.loads(v) if v and name in PACKED else v for name, v in row.items()}
        for row in conn.execute(query).mappings()
    ]


def _write(conn: sa.Connection, table: sa.TableClause, key: str, old: Row, new: Row) -> None:
    changed = {k: json.dumps(v) if k in PACKED else v for k, v in new.items() if v != old[k]}
    if changed:
        conn.execute(sa.update(table).where(table.c[key] == old[key]).values(changed))


def _catch_up(order: Row, requests: list[Row], shelf: Row) -> None:
    by_hand, sent = [], []
    for request in requests:
        details, done = request["details"], request["state"] == "done"
        theirs = request["email"] in (order["email"], "(forgotten)") or not order["email"]
        if details.get("by_hand") and not theirs:
            request["order_key"] = ""  # a file has since given the number to someone else's order
        elif details.get("by_hand"):
            by_hand.append(request)
        elif done:
            sent += [request] * ("sent" in details)
        elif "recorded" in details:
            _owe(order, details["recorded"])
        elif request["tool"] == "change_address" and order["source"] in LIVE:
            request["effect"] += TAX  # or the same change would pass for another
    if order["status"] != "refunded":
        (_replay_payments if order["source"] == "woocommerce" else _settle)(order, sent)
    _plan_all(order, by_hand, shelf)


def _owe(order: Row, recorded: Row) -> None:
    own = order["returns"][slice(*recorded["lines"])]
    waiting = [line for line in own if line["status"] == "requested"]
    if waiting and order["status"] != "refunded":
        waiting[0]["balance"] = recorded["amount"]


def _replay_payments(order: Row, sent: list[Row]) -> None:
    """From what was first paid, with each difference that staff said they had settled."""
    steps = [(r["tool"], r["details"]["sent"], r["details"].get("handled")) for r in sent]
    steps = [step for step in steps if step[1]["paid"]]
    # Whoever changed its items in the store may have moved money for them too.
    steps = [step for step in steps if _units(order["items"]) == step[1]["units"]]
    if not steps:
        return
    paid, refunded = steps[0][1]["paid"], steps[0][1]["refunded"]
    totals = [*(before["total"] for _, before, _ in steps[1:]), order["total"]]
    for (tool, before, handled), total in zip(steps, totals, strict=True):
        if handled and tool == "cancel_order":
            refunded = paid
        elif handled:
            paid += max(total - before["total"], 0)
            refunded += max(before["total"] - total, 0)
    refunded = max(min(refunded, paid), order["refunded"])
    owing = min(order["total"] - paid + refunded, max(order["total"] - paid, 0))
    balance = min(refunded - paid, 0) if order["status"] == "cancelled" else owing
    order.update(paid=paid, refunded=refunded, balance=balance)


def _settle(order: Row, sent: list[Row]) -> None:
    """Shopify keeps the balance, and only the last card for it named all of it."""
    carded = [
        request
        for request in sent
        if request["tool"] in ("cancel_order", "change_items")
        or (request["tool"] == "change_address" and request["details"].get("handled"))
    ]
    if not carded or not carded[-1]["details"].get("handled"):
        return
    if (order["status"] == "cancelled") == (carded[-1]["tool"] == "cancel_order"):
        due = order["balance"]
        paid, refunded = order["paid"] + max(due, 0), order["refunded"] + max(-due, 0)
        order.update(paid=paid, refunded=refunded, balance=0)


def _plan_all(order: Row, requests: list[Row], shelf: Row) -> None:
    """Record what staff have made by hand, and keep with each open request what its Done means."""
    first_address, refunds, returned = order["address"], 0, Counter[str]()
    for request in sorted(requests, key=lambda request: request["state"] != "done"):
        plan, given = _plan(order, request, shelf, refunds, returned), request["arguments"]
        if request["state"] != "done":
            if "\n" in request["effect"]:  # a forgotten customer's has lost its amounts
                request["details"]["plan"] = plan
        elif "address" in given:
            unmoved = not first_address or f"From: {first_address['line1']}" in request["effect"]
            if unmoved and order["source"] not in LIVE and order["status"] in UNSHIPPED:
                order["address"] = given["address"]
        elif order["status"] != "refunded":
            _record(order, plan)
            refunds += max(-plan["amount"], 0)
            returned += _units(plan["returns"])


def _plan(order: Row, request: Row, shelf: Row, refunds: int, returned: Counter[str]) -> Row:
    """As `agent.changes.by_hand.Plan` has it. The order was not kept as it stood, so what a later
    load shows beyond the known `refunds` and `returned` units is taken for this change."""
    given, effect = request["arguments"], request["effect"]
    amount = (_figure(effect, "To pay") or 0) - (_figure(effect, "Refund") or 0)
    paid, units, gone = _paid(order), _units(order["items"]), _returned(order)
    back, loaded = Counter[str](given.get("items", ())), _loaded_since(order, request)
    refunds = max(refunds, request["details"].get("sent", {}).get("refunded", 0))
    shown = -amount if loaded and order["refunded"] - refunds >= -amount > 0 else 0
    instead = given.get("new_items") or [None] * back.total()
    wanted = Counter(zip(given.get("items", ()), instead, strict=True))
    plan = {
        "paid": paid,
        "refunded": order["refunded"] - shown,
        "units": units,
        "returnable": units - (gone - (back & (gone - returned)) if loaded else gone),
        "amount": amount,
        "cancels": request["tool"] == "cancel_order",
        "returns": [
            {"sku": sku, "quantity": count, "exchange_for": other}
            for (sku, other), count in wanted.items()
        ],
    }
    if (total := _figure(effect, "New total")) is None:
        return plan
    out, new = Counter(given["remove"]), Counter(given["add"])
    out, new = out - new, new - out
    if loaded and new <= units and (total == order["total"] or not out <= units):
        return plan | {"paid": total - amount}
    if not out <= units:  # asked for again, since the first Done did not show
        return plan | {"amount": 0}
    added = [shelf.get(sku, {"sku": sku, "price": 0}) | {"quantity": n} for sku, n in new.items()]
    items = _without(order["items"], out) + added
    total = order["total"] + amount if amount else total
    listed = _value(items) - _value(order["items"])
    discount = max(order["discount"] + listed - (total - order["total"]), 0)
    stock = dict(out) | {sku: -count for sku, count in new.items()}
    return plan | {"contents": (items, total, discount), "stock": stock}


def _record(order: Row, plan: Row) -> None:
    paid, amount, live = _paid(order), plan["amount"], order["source"] in LIVE
    cancels = plan["cancels"] and order["status"] in (*UNSHIPPED, "cancelled")
    if amount or cancels:
        now_paid = max(paid, plan["paid"] + max(amount, 0))
        refunded = now_paid if cancels else min(plan["refunded"] + max(-amount, 0), now_paid)
        back, due = max(refunded - order["refunded"], 0), order["balance"]
        if live:  # whose balance may show the change already
            due = min(due + back, 0) if due < 0 else max(due - (now_paid - paid), 0)
        order.update(paid=now_paid, refunded=order["refunded"] + back, balance=due)
    left = _units(order["items"]) - _returned(order)
    missing = (_units(plan["returns"]) - (plan["returnable"] - left)) & left
    order["returns"] += [
        {"sku": sku, "quantity": count, "status": "completed"} for sku, count in missing.items()
    ]
    if not live and "contents" in plan:
        order["items"], order["total"], order["discount"] = plan["contents"]
    if not live and cancels:
        order.update(status="cancelled", balance=0)


def _figure(effect: str, label: str) -> int | None:
    """Only the card kept its amounts. Their digits alone are minor units, in any currency."""
    found = re.search(rf"^{label}: \D*([\d,.]+)", effect, re.M)
    return int(re.sub(r"\D", "", found[1])) if found else None


def _loaded_since(order: Row, request: Row) -> bool:
    return bool(order["as_of"] and order["as_of"] > request["expires_at"] - OFFERED_FOR)


def _paid(order: Row) -> int:
    assumed = 0 if order["status"] in NOT_PAID else order["total"] - max(order["balance"], 0)
    return int(assumed if order["paid"] is None else order["paid"])


def _units(lines: list[Row]) -> Counter[str]:
    return sum((Counter({line["sku"]: line["quantity"]}) for line in lines), Counter[str]())


def _returned(order: Row) -> Counter[str]:
    return _units([line for line in order["returns"] if line["status"] != "declined"])


def _value(items: list[Row]) -> int:
    return sum(item["price"] * item["quantity"] for item in items)


def _without(items: list[Row], out: Counter[str]) -> list[Row]:
    kept, out = [], out.copy()
    for item in items:
        count = min(item["quantity"], out[item["sku"]])
        out[item["sku"]] -= count
        kept += [item | {"quantity": item["quantity"] - count}] * (count < item["quantity"])
    return kept
