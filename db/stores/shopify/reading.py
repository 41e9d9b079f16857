"""Turns Shopify's records into ours. Their nested connections are already plain lists."""

from collections import Counter
from contextlib import closing
from html import escape
from pathlib import PurePath
from typing import Literal

from db.files.intake import Intake
from db.files.markup import plain_text
from db.files.options import Options
from db.files.pages import Pages
from db.records import Address, Faq, Item, Order, Product, Return, Shipment, Source, Status, Variant
from db.stores.store import StoreOrder
from db.stores.values import Node, amount, marked, moment

UNSHIPPED = {  # each with its hold
    "UNFULFILLED": "",
    "OPEN": "",
    "RESTOCKED": "",
    "IN_PROGRESS": "being packed",
    "PENDING_FULFILLMENT": "being packed",
    "ON_HOLD": "on hold",
    "REQUEST_DECLINED": "on hold",
    "SCHEDULED": "scheduled for later",
    "FULFILLMENT_NOT_REQUIRED": "an order with nothing to ship",
}
PAYMENTS = {
    "PENDING": Status.UNPAID,
    "VOIDED": Status.PAYMENT_FAILED,
    "EXPIRED": Status.PAYMENT_FAILED,
    **dict.fromkeys(
        ("AUTHORIZED", "PAID", "PARTIALLY_PAID", "PARTIALLY_REFUNDED"), Status.PROCESSING
    ),
}
RETURNS: dict[str, Literal["requested", "approved", "declined", "completed"]] = {
    "REQUESTED": "requested",
    "OPEN": "approved",
    "DECLINED": "declined",
    "CLOSED": "completed",
}
ADDRESS = ("address1", "address2", "city", "provinceCode", "zip", "countryCodeV2")


def money(bag: Node | None, currency: str) -> int:
    """In the currency that the customer paid in."""
    return amount(bag["presentmentMoney"]["amount"], currency) if bag else 0


def variant_key(line: Node) -> str:
    """A custom item, or one whose variant is deleted, has only its SKU or its name."""
    variant = line["variant"]
    return str(variant["id"] if variant else line["sku"] or line.get("name") or line["title"])


def faq(pages: list[Node]) -> list[Faq]:
    """Policies and pages are split at their headings, as the owner's own files are."""
    with closing(Intake(Options())) as intake:
        reader = Pages(intake)
        for page in pages:
            title, url = escape(page["title"]), escape(page["url"])
            head = f'<head><title>{title}</title><link rel="canonical" href="{url}"></head>'
            reader.read(f"<html>{head}<body>{page['body']}</body></html>", PurePath("page.html"))
            intake.problems.clear()  # a page with no text, such as a form, is no fault here
        return [Faq(d["question"], d["answer"], d["url"]) for d in intake.drafts("faq")]


def product(node: Node, currency: str) -> Product:
    return Product(
        handle=node["handle"],
        name=node["title"],
        description=plain_text(node["descriptionHtml"]),
        url=node["onlineStoreUrl"] or "",
        tags=tuple(node["tags"]),
        variants=tuple(_variant(variant, currency) for variant in node["variants"]),
        # A shop behind a password gives no product an address.
        published=node["status"] == "ACTIVE"
        and bool(node["onlineStoreUrl"] or node["publishedAt"]),
        origin=Source.SHOPIFY,
        store_id=node["id"],
    )


def _variant(node: Node, currency: str) -> Variant:
    stock = node["inventoryQuantity"] if node["inventoryItem"]["tracked"] else None
    for_sale = node["availableForSale"]
    options = {option["name"]: option["value"] for option in node["selectedOptions"]}
    return Variant(
        sku=(node["sku"] or "").strip(),
        price=amount(node["price"], currency),
        currency=currency,
        options={} if options == {"Title": "Default Title"} else options,
        stock=stock if for_sale else 0,
        backorder=for_sale and node["inventoryPolicy"] == "CONTINUE",
        store_id=node["id"],
    )


def order(node: Node) -> StoreOrder:
    currency = node["presentmentCurrencyCode"]
    parcels = [
        parcel
        for parcel in node["fulfillments"]
        if parcel["status"] == "SUCCESS" and parcel["displayStatus"] != "LABEL_VOIDED"
    ]
    status, hold = _status(node, parcels)
    if node["returns"] is None:
        hold = hold or "the subject of a return already"
    closed = status in (Status.CANCELLED, Status.REFUNDED)
    paid, refunded, outstanding = (
        money(node[f"total{name}Set"], currency) for name in ("Received", "Refunded", "Outstanding")
    )
    arrivals = [moment(parcel["deliveredAt"]) for parcel in parcels if parcel["deliveredAt"]]
    returned = [
        (line["fulfillmentLineItem"]["lineItem"], line, RETURNS[request["status"]])
        for request in node["returns"] or ()
        for line in request["lines"]
        if request["status"] in RETURNS and line.get("fulfillmentLineItem")
    ]
    # `currentQuantity` leaves out refunded units, which we list as bought and then returned.
    taken_back: Counter[str] = Counter()
    for sold, line, _ in returned:
        taken_back[sold["id"]] += line["refundedQuantity"]
    items = [
        Item(variant_key(line), units, money(line["originalUnitPriceSet"], currency), line["name"])
        for line in node["lineItems"]
        if (
            units := line["quantity"]
            if closed
            else line["currentQuantity"] + taken_back[line["id"]]
        )
    ]
    address = node["shippingAddress"]
    read = Order(
        number=node["name"],
        email=(node["email"] or "").strip().lower() or None,
        status=status,
        source=Source.SHOPIFY,
        currency=currency,
        placed_at=moment(node["createdAt"]),
        delivered_at=max(arrivals, default=None) if status == Status.DELIVERED else None,
        reference=node["poNumber"] or "",
        address=Address(*(address[name] or "" for name in ADDRESS)) if address else None,
        items=tuple(items),
        shipments=tuple(
            Shipment(label["company"] or "", label["number"] or "", label["url"] or "")
            for parcel in parcels
            for label in parcel["trackingInfo"]
        ),
        returns=tuple(
            Return(variant_key(sold), line["quantity"], status=state)
            for sold, line, state in returned
        ),
        total=money(
            node["totalPriceSet" if closed or refunded else "currentTotalPriceSet"], currency
        ),
        discount=money(node["totalDiscountsSet"], currency),
        refunded=refunded,
        balance=refunded - paid if closed else outstanding if paid else 0,
        paid=paid,
        hold=hold,
        store_id=node["id"],
    )
    return StoreOrder(read, {variant_key(x): x["sku"] or x["name"] for x in node["lineItems"]})


def _status(node: Node, parcels: list[Node]) -> tuple[Status, str]:
    payment, progress = node["displayFinancialStatus"], node["displayFulfillmentStatus"]
    if node["cancelledAt"]:
        return Status.CANCELLED, ""
    if payment == "REFUNDED":
        return Status.REFUNDED, ""
    if progress == "FULFILLED":
        arrived = parcels and all(
            parcel["deliveredAt"] or parcel["displayStatus"] in ("DELIVERED", "PICKED_UP")
            for parcel in parcels
        )
        return Status.DELIVERED if arrived else Status.SHIPPED, ""
    if progress == "PARTIALLY_FULFILLED" or parcels:
        return Status.PARTLY_SHIPPED, ""
    if progress not in UNSHIPPED:
        return Status.UNKNOWN, marked(progress)
    if payment and payment not in PAYMENTS:
        return Status.UNKNOWN, marked(payment)
    return PAYMENTS.get(payment, Status.PROCESSING), UNSHIPPED[progress]
