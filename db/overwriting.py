"""The one rule for what a file may do to an order that is already here.

A file moves an order forward. It never passes it to another customer, takes it back to an earlier
state, undoes a change made here, or hides money that is owed.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import time, timedelta
from itertools import product
from typing import Any, Literal, TypeAlias

from pydantic_core import to_jsonable_python

from db import books
from db.records import NOT_PAID, Address, Item, Order, Return, ReturnStatus, Status

# What each field held before it was first changed here.
Replaced: TypeAlias = Mapping[str, Any]
Dispute: TypeAlias = Literal["", "status", "items", "address"]

STEPS = {
    Status.PAYMENT_FAILED: 0,
    Status.UNPAID: 0,
    Status.PROCESSING: 1,
    Status.UNKNOWN: 1,
    Status.PARTLY_SHIPPED: 2,
    Status.SHIPPED: 3,
    Status.DELIVERED: 4,
    Status.CANCELLED: 5,
    Status.REFUNDED: 6,
}
SENT = (Status.PARTLY_SHIPPED, Status.SHIPPED, Status.DELIVERED)
CONTENTS = ("items", "total", "discount", "currency")
RETURN_STEPS: dict[ReturnStatus, int] = {"requested": 0, "approved": 1, "completed": 2}
DISPUTES = "disputes"  # among what was replaced: those that staff have been told of
PAYMENT = "payment"  # among what a file says: it states the payment, and does not just imply it
SAME_DAY = timedelta(days=2)  # files differ in their time zones


@dataclass
class Merge:
    order: Order
    kept: list[str] = field(default_factory=list)  # the fields in which the file was not believed
    dispute: Dispute = ""  # the change made here that it says was not heeded in shipping


def is_another(
    ours: Order, theirs: Order, replaced: Replaced, said: Collection[str], *, invented: bool
) -> bool:
    """Whether a different order has this one's number. The email tells, where both have one.
    Without it, any sign will do, since a mistake would show one buyer another's address."""
    if ours.email and theirs.email and ours.email != theirs.email:
        return True
    first = tuple(Item(**item) for item in replaced.get("items", ()))
    before = replace(ours, items=first or ours.items)
    days = [order.placed_at for order in (ours, theirs) if order.placed_at]
    dated = bool(days) and max(days) - min(days) > SAME_DAY
    had = _names([*ours.items, *before.items])
    goods = bool(had and theirs.items) and had.isdisjoint(_names(theirs.items))
    if ours.email and theirs.email and "email" in said:
        return dated and goods
    if "placed_at" in said and len(days) == 2 and days[0] == days[1] and days[0].time() != time():
        return False
    streets = {_street(ours.address), _street(Address(**replaced.get("address") or {}))} - {""}
    moved = bool(streets) and _street(theirs.address) not in {"", *streets}
    if invented or (theirs.email and not ours.email):  # it would get its first real owner
        counts = (books.units(ours), books.units(before))
        goods = bool(had) and books.units(theirs) not in counts
        # A list of tracking numbers may have come before the orders themselves.
        behind = bool(ours.address) and STEPS[theirs.status] < STEPS[ours.status]
        return dated or goods or moved or behind
    return goods or moved


def _names(items: Sequence[Item]) -> set[str]:
    return {name.casefold() for item in items for name in (item.sku, item.name) if name}


def merge(ours: Order, theirs: Order, replaced: Replaced, said: Collection[str]) -> Merge:
    """`theirs` is our order with the fields that a file has `said` laid over it."""
    step = STEPS[theirs.status] - STEPS[ours.status]
    if "status" in replaced.get(DISPUTES, ()) and theirs.status == Status.CANCELLED != ours.status:
        step = -1  # staff have found that it shipped after that
    # What was only taken from the total gives way to the first file that tells of the payment.
    assumed = ours.paid is None and not (ours.refunded or ours.balance or "items" in replaced)
    if assumed and PAYMENT in said and ours.status == Status.PROCESSING:
        step = max(step, 0)
    older = step < 0 or theirs.refunded < ours.refunded
    sent = "status" in said and theirs.status in SENT
    keep = {"email"} if ours.email else set[str]()
    dispute: Dispute = ""

    if step < 0:
        keep |= {"status", "hold", "delivered_at"}
    if "hold" in replaced and (ours.hold == books.DISPUTED or step == 0):
        keep.add("hold")
    if ours.delivered_at and not theirs.delivered_at:
        keep.add("delivered_at")
    if sent and ours.status == Status.CANCELLED and "status" in replaced:
        dispute = "status"
        keep.discard("delivered_at")

    differs = books.units(theirs) != books.units(ours)
    edited = "items" in replaced and (differs or "items" not in said)
    # A balance and returns rest on the units as we have them.
    if edited or (older and ours.items) or (differs and (ours.balance or "returns" in replaced)):
        keep.update(CONTENTS)
    owed = max(ours.refunded - ours.balance, ours.amount_paid - ours.total, 1)
    heeded = "refunded" in said and ours.balance <= 0 and theirs.refunded >= owed
    arrived = books.units(ours) - books.returnable(ours) - books.units(theirs)  # and went back
    if edited and differs and sent and step >= 0 and not (heeded or arrived):
        dispute = "items"

    if "address" in replaced and theirs.address != ours.address:
        before = Address(**replaced["address"] or {})
        if sent and (
            theirs.address == before or _street(theirs.address) not in ("", _street(ours.address))
        ):
            dispute = dispute or "address"
        else:
            keep.add("address")
    elif ours.address and (older or not theirs.address):
        keep.add("address")

    parcels, known = ({s.tracking or s.url for s in o.shipments} for o in (theirs, ours))
    if not known <= parcels and (older or parcels < known or "shipments" in replaced):
        keep.add("shipments")

    order = replace(theirs, **{name: getattr(ours, name) for name in keep})
    order = _money(ours, theirs, order, replaced, said, older=older, assumed=assumed)
    told = sorted({*keep, "refunded", "balance"}.intersection(said))
    kept = [name for name in told if getattr(order, name) != getattr(theirs, name)]
    kept += ["paid"] * (theirs.paid is not None and "paid" in said and order.paid != theirs.paid)
    kept += ["returns"] * (len(order.returns) > len(theirs.returns))
    return Merge(order, kept, dispute)


def overwritten(ours: Order, theirs: Order, said: Collection[str]) -> Order:
    """The owner insists on the file. What the changes that it undoes left owing goes with them."""
    revived = ours.status in books.CLOSED and theirs.status not in books.CLOSED
    undone = revived or books.units(theirs) != books.units(ours)
    if "balance" in said:
        cleared = tuple(replace(line, balance=0) for line in theirs.returns)
        return theirs if theirs.balance else replace(theirs, returns=cleared)
    if undone or theirs.status == Status.REFUNDED or (ours.returns and not theirs.returns):
        return replace(theirs, balance=sum(line.balance for line in theirs.returns))
    refund = max(theirs.refunded - ours.refunded, 0)
    return books.paid_back(replace(theirs, refunded=theirs.refunded - refund), refund)


def still_changed(order: Order, replaced: Replaced) -> dict[str, Any]:
    """Those of the changes made here that an overwritten order still shows."""
    shown = to_jsonable_python(order)
    return {name: old for name, old in replaced.items() if shown.get(name, old) != old}


def _street(address: Address | None) -> str:
    """As much of an address as two spellings of it share."""
    address = address or Address()
    bare = ("".join(filter(str.isalnum, part)) for part in (address.line1, address.postcode))
    return "".join(part[:5] for part in bare).casefold()


def _money(
    ours: Order,
    theirs: Order,
    order: Order,
    replaced: Replaced,
    said: Collection[str],
    *,
    older: bool,
    assumed: bool,
) -> Order:
    """Payments and refunds only grow, and the balance moves only by them."""
    ahead = STEPS[theirs.status] > STEPS[ours.status]
    paid, refund = _paid(ours, theirs, replaced, said), max(theirs.refunded - ours.refunded, 0)
    order = replace(
        order,
        paid=ours.amount_paid,
        refunded=ours.refunded,
        balance=ours.balance,
        returns=ours.returns,
    )
    in_full = theirs.paid is None and ours.amount_paid == ours.total and "paid" not in replaced
    corrected = in_full and not (ours.refunded or ours.balance)  # it follows a mistyped total
    if (assumed or corrected) and not (older or refund):
        order = replace(order, paid=paid)
    elif paid > ours.amount_paid:
        order = books.paid_in(order, paid - ours.amount_paid)
        if "items" in replaced and not ours.amount_paid and order.status not in books.CLOSED:
            order = replace(order, balance=order.total - paid)

    order, completed = _returns(order, theirs.returns if "returns" in said else ())
    still_owed = "balance" in said and theirs.balance < 0
    order = books.paid_back(order, refund or (0 if still_owed else completed))
    if order.status == Status.REFUNDED != ours.status:
        live = [n for n, line in enumerate(order.returns) if line.status != "declined"]
        order = replace(books.decided(order, live, "completed"), balance=0)
    elif order.status == Status.CANCELLED != ours.status:
        order = replace(order, balance=min(order.balance, 0))
    further = abs(theirs.balance) > abs(order.balance) and theirs.balance * order.balance >= 0
    if "balance" in said and further and not older and (ahead or "balance" not in replaced):
        order = replace(order, balance=theirs.balance)
    unpinned = replace(order, paid=None)
    known = PAYMENT in said or ours.paid is not None or theirs.paid is not None
    known = known or (ours.status in NOT_PAID and order.status not in NOT_PAID)
    if known and order.status not in NOT_PAID:
        return order
    return unpinned if unpinned.amount_paid == order.amount_paid else order


def _paid(ours: Order, theirs: Order, replaced: Replaced, said: Collection[str]) -> int:
    """Paid in full means the total that the file knows of, not one that has been changed here."""
    since = replaced.get("status") in NOT_PAID and theirs.status == Status.PROCESSING
    if theirs.status in NOT_PAID or (theirs.paid is not None and ("paid" in said or not since)):
        return theirs.amount_paid
    total = theirs.total if "total" in said else replaced.get("total", ours.total)
    if "total" in replaced and not (PAYMENT in said and "total" in said):
        total = min(total, ours.total)  # a status alone is no ground for a refund
    return total - max(theirs.balance, 0) * ("balance" in said)


def _returns(order: Order, theirs: Sequence[Return]) -> tuple[Order, int]:
    """With the file's decisions and its further returns, and what the completed ones were owed."""
    left = [line.quantity for line in theirs]
    unmatched = [line.quantity for line in order.returns]
    completed = 0
    # Like goes with like first, so that one of two returns of a SKU cannot pass for the other.
    for exact, (n, line), (m, their) in product(
        (True, False), enumerate(order.returns), enumerate(theirs)
    ):
        alike = their.sku == line.sku and (their.status == line.status or not exact)
        count = min(unmatched[n], left[m]) * alike
        unmatched[n], left[m] = unmatched[n] - count, left[m] - count
        if count and not unmatched[n] and _follows(their.status, line.status):
            priced = line.status == "requested" and line.cost is not None
            share = line.balance or (0 if priced else books.due(order))
            completed += max(-share, 0) * (their.status == "completed")
            order = books.decided(order, [n], their.status)
    held = books.units(order)
    further = [
        replace(line, quantity=count)
        for line, count in zip(theirs, left, strict=True)
        if count and (held[line.sku] or not held)
    ]
    after = replace(order, returns=(*order.returns, *further))
    after = books.charged(after, sum(line.balance for line in further)) if further else after
    return after, min(completed, max(-books.due(order), 0))


def _follows(status: ReturnStatus, before: ReturnStatus) -> bool:
    if "declined" in (status, before):
        return before == "requested"
    return RETURN_STEPS[status] > RETURN_STEPS[before]
