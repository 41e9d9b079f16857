"""Makes whole orders from drafts, with the catalogue's help."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from db.confirmed import is_another
from db.files.intake import Draft
from db.files.merging import overlay
from db.files.values import slug, words
from db.money import to_minor
from db.records import NOT_PAID, Item, Order, Product, Return, Shipment, Source, Status, Variant


class OrderBook:
    def __init__(self, products: Iterable[Product], currency: str) -> None:
        self.currency = currency
        self.assumed_currency, self.unpriced = False, 0
        self._by_sku: dict[str, tuple[str, Variant]] = {}
        self._by_title: dict[str, str] = {}
        for product in products:
            for variant in product.variants:
                self._by_sku[variant.sku] = (title := product.title(variant), variant)
                for name in {words(title), words(product.name)}:
                    # A name that two variants share finds neither.
                    self._by_title[name] = "" if name in self._by_title else variant.sku

    def order(self, draft: Draft, old: Order | None) -> Order:
        """Raises ValueError, with the reason, for a draft that cannot go onto the old order."""
        if old and old.source.live:
            raise ValueError("the live store holds it")
        if old and is_another(old, draft.get("email", old.email), draft.get("placed_at")):
            old = None
        source = Source(draft.get("source_if_new", Source.LOCAL))
        base = old or Order(draft["number"], currency=self.currency, source=source)
        lines = draft.get("items", [])
        # A file's currency is that of its own amounts, and cannot relabel those already known.
        priced = "total" in draft or any("price" in line for line in lines)
        currency = draft.get("currency", base.currency) if priced or not old else base.currency
        self.assumed_currency |= priced and not old and "currency" not in draft
        made: dict[str, Any] = {
            "currency": currency,
            "source": Source(draft.get("source", base.source)),
        }
        if "items" in draft:
            made["items"] = tuple(self._item(line, base, currency) for line in lines)
        if "shipments" in draft:
            made["shipments"] = tuple(dict.fromkeys(Shipment(**one) for one in draft["shipments"]))
        if "returns" in draft:
            made["returns"] = tuple(overlay(Return(""), one, currency) for one in draft["returns"])
        draft = draft if old else draft | draft.get("if_new", {})
        order = overlay(base, draft, currency, **made)
        unpriced = [
            i
            for i, line in zip(order.items, lines, strict=False)
            if not (i.price or "price" in line)
        ]
        if unpriced and len(lines) == 1 and "total" in draft:  # the total tells its price
            price = (order.total + order.discount) // unpriced[0].quantity
            order = replace(order, items=(replace(unpriced[0], price=price),))
        else:
            self.unpriced += len(unpriced)
        return _completed(order, draft, base, new=not old)

    def _item(self, draft: Draft, order: Order, currency: str) -> Item:
        name, sku, units = draft.get("name", ""), draft.get("sku"), draft.get("quantity", 1)
        if not sku:
            earlier = (item.sku for item in order.items if item.name == name)
            sku = self._by_title.get(words(name)) or next(earlier, None) or slug(name)
        title, variant = self._by_sku.get(sku, ("", None))
        listed = variant.price if variant and variant.currency == currency else None
        known = next((i for i in order.items if i.sku == sku), None) or Item(sku, 1, listed or 0)
        if "price" in draft:
            price = to_minor(draft["price"], currency)
        else:
            price = to_minor(draft["total"], currency) // units if "total" in draft else known.price
        same = (known.quantity, known.price) == (units, price)
        discount = (
            to_minor(draft["discount"], currency) if "discount" in draft else known.discount * same
        )
        return Item(sku, units, price, name or known.name or title, discount)


def _completed(order: Order, draft: Draft, before: Order, *, new: bool) -> Order:
    """With what follows from the file's news, where the file does not state it."""
    implied: dict[str, Any] = {}
    lines = draft.get("items", [])
    if lines and all("total" in line for line in lines):
        worth = sum(to_minor(line["total"], order.currency) for line in lines)
        implied["total"] = max(worth - order.discount, 0)
    elif change := _worth(order) - _worth(before):
        implied["total"] = max(before.total + change, 0)
    if new and (order.delivered_at or order.shipments):
        implied["status"] = Status.DELIVERED if order.delivered_at else Status.SHIPPED
    if before.status in NOT_PAID and order.status != before.status:
        implied["paid"] = before.amount_paid if order.status == Status.CANCELLED else None
    if before.balance < 0 and order.refunded > before.refunded:
        implied["balance"] = min(before.balance + order.refunded - before.refunded, 0)
    elif before.balance < 0 and order.status == Status.REFUNDED != before.status:
        implied["balance"] = 0
    implied = {name: value for name, value in implied.items() if name not in draft}
    if draft.get("knows_no_delivery") and (before.status, order.status) == (
        Status.DELIVERED,
        Status.SHIPPED,
    ):
        implied["status"] = before.status
    if draft.get("unpaid"):
        implied["paid"] = 0
    return replace(order, **implied) if implied else order


def _worth(order: Order) -> int:
    return sum(item.price * item.quantity for item in order.items) - order.discount
