"""A live store is believed. This adds only what it does not keep: how much WooCommerce was paid,
and what staff have said that they did outside the store."""

from dataclasses import replace

from db import books
from db.overwriting import Replaced
from db.records import Order, Status


def with_what_we_know(theirs: Order, ours: Order | None, replaced: Replaced) -> Order:
    order = _paid_before(theirs, ours) if theirs.paid is None else theirs
    if ours and "paid" in replaced and ours.amount_paid > order.amount_paid:
        order = books.paid_in(order, ours.amount_paid - order.amount_paid)
    if ours and "refunded" in replaced and ours.refunded > order.refunded:
        order = books.paid_back(order, ours.refunded - order.refunded)
    if ours and "returns" in replaced:
        said = (line for line in ours.returns if line.status == "completed")
        order = books.with_completed(order, said, books.units(order) - books.returnable(order))
    if order.status == Status.REFUNDED:  # which a store calls it at its own total
        return replace(order, balance=min(max(order.total, order.refunded) - order.amount_paid, 0))
    return books.cancelled(order) if order.status == Status.CANCELLED else order


def _paid_before(theirs: Order, ours: Order | None) -> Order:
    """The store says only that it was paid, and may have rewritten the total since."""
    if not ours or not ours.amount_paid:
        return replace(theirs, paid=theirs.total)
    short = theirs.total - ours.amount_paid
    if short < 0:
        return replace(theirs, paid=ours.amount_paid, balance=min(short + theirs.refunded, 0))
    # Whoever added items in the store may have taken payment for them too.
    repriced = theirs.total - ours.total if books.units(theirs) == books.units(ours) else 0
    owing = min(short, max(ours.balance + repriced, 0))
    return replace(theirs, paid=ours.amount_paid, balance=owing)
