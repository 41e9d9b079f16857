"""The one rule for what a file may do to an order that is already here.

A file moves an order forward. It never passes it to another customer, takes it back to an earlier
state, undoes a change made here, or hides money that is owed.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import product
from typing import Any, Literal, TypeAlias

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
    Otherwise it takes two signs, or one where an order would get its first real owner."""
    if ours.email and theirs.email and ours.email != theirs.email:
        return True
    had = [*ours.items, *(Item(**item) for item in replaced.get("items", ()))]
    days = [order.placed_at for order in (ours, theirs) if order.placed_at]
    dated = bool(days) and max(days) - min(days) > SAME_DAY
    goods = bool(had and theirs.items) and _names(had).isdisjoint(_names(theirs.items))
    if ours.email and theirs.email and "email" in said:
        return dated and goods
    moved = "address" not in replaced and len({_street(ours), _street(theirs)} - {""}) > 1
    return dated + goods + moved >= (1 if invented or (theirs.email and not ours.email) else 2)


def _names(items: Sequence[Item]) -> set[str]:
    return {name.casefold() for item in items for name in (item.sku, item.name) if name}


def merge(ours: Order, theirs: Order, replaced: Replaced, said: Collection[str]) -> Merge:
    """`theirs` is our order with the fields that a file has `said` laid over it."""
    step = STEPS[theirs.status] - STEPS[ours.status]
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
    repriced = differs or "items" not in said
    if (older and ours.items) or ("items" in replaced and repriced):
        keep.update(CONTENTS)
        heeded = "refunded" in said and theirs.refunded
        if sent and differs and "items" in replaced and step >= 0 and not heeded:
            dispute = "items"
    elif differs and "returns" in replaced:  # they name the units as we have them
        keep.update(CONTENTS)

    if "address" in replaced and theirs.address != ours.address:
        before = Address(**replaced["address"] or {})
        if sent and (theirs.address == before or _street(theirs) not in ("", _street(ours))):
            dispute = dispute or "address"
        else:
            keep.add("address")
    elif ours.address and (older or not theirs.address):
        keep.add("address")

    parcels, known = ({s.tracking or s.url for s in o.shipments} for o in (theirs, ours))
    if not known <= parcels and (older or parcels < known or "shipments" in replaced):
        keep.add("shipments")

    order = replace(theirs, **{name: getattr(ours, name) for name in keep})
    order = _money(ours, theirs, order, replaced, said, older=older)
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


def _street(order: Order) -> str:
    """As much of an address as two spellings of it share."""
    address = order.address or Address()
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
    # While it is only taken from the total, what was paid follows a corrected or later file.
    assumed = ours.paid is None and not (older or refund or ours.balance)
    if assumed and (ahead or theirs.paid is None) and "items" not in replaced:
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
    plain = theirs.paid is None and "paid" not in replaced
    return unpinned if plain and unpinned.amount_paid == order.amount_paid else order


def _paid(ours: Order, theirs: Order, replaced: Replaced, said: Collection[str]) -> int:
    """Paid in full means the total that the file knows of, not one that has been changed here."""
    since = replaced.get("status") in NOT_PAID and theirs.status == Status.PROCESSING
    if theirs.status in NOT_PAID or (theirs.paid is not None and ("paid" in said or not since)):
        return theirs.amount_paid
    total = theirs.total if "total" in said else min(replaced.get("total", ours.total), ours.total)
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
    further = [replace(r, quantity=count) for r, count in zip(theirs, left, strict=True) if count]
    after = replace(order, returns=(*order.returns, *further))
    after = books.charged(after, sum(line.balance for line in further)) if further else after
    return after, min(completed, max(-books.due(order), 0))


def _follows(status: ReturnStatus, before: ReturnStatus) -> bool:
    if "declined" in (status, before):
        return before == "requested"
    return RETURN_STEPS[status] > RETURN_STEPS[before]
