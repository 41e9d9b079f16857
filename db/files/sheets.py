"""Reads a shop's own sheets of products, customers and FAQ."""

from db.files import publishing, values
from db.files.intake import Draft
from db.files.layout import Layout
from db.files.markup import plain_text
from db.files.shopify import OPTION_COLUMNS, OPTIONS, options_of
from db.files.table import Row, Table, given

ORIGIN = "spreadsheet"
EMAIL = (
    "email, e mail, email address, e mail address, customer email, customer e mail, buyer email, "
    "billing email, contact email, email billing"
)
SKU = (
    "sku, item sku, product sku, variant sku, product code, item code, item number, item no, "
    "article number, part number, part no, product number, product no"
)
ADDRESS_COLUMNS = {
    name: ", ".join(
        f"{prefix}{header}"
        for prefix in ("shipping ", "ship to ", "ship ", "delivery ", "default address ", "")
        for header in headers.split(", ")
    )
    for name, headers in {
        "line1": (
            "address1, address 1, address line 1, address 1 2, line1, line 1, street, "
            "street address, address"
        ),
        "line2": "address2, address 2, address line 2, line2, line 2",
        "city": "city, town",
        "region": "province code, state code, state, province, region, county, state province",
        "postcode": "zip, zip code, zipcode, postcode, post code, postal code",
        "country": "country code, country",
    }.items()
}
CHOICES = {"color": "color, colour", "size": "size", "material": "material", "style": "style"}
CHOICES |= {"flavor": "flavor, flavour", "variant": "variant, variation, option, variant name"}
AVAILABILITY = dict.fromkeys(("yes", "y", "true", "in stock", "available", "unlimited"))
SOLD_OUT = ("no", "n", "false", "out of stock", "sold out", "unavailable", "not stocked")


def _products(table: Table) -> None:
    above: Draft = {}
    drafts: list[tuple[Row, Draft]] = []
    listed: dict[tuple[str, ...], Draft] = {}
    for row in table.rows():
        variant = _variant(row)
        if row["name"] or row["handle"]:
            above = given(
                handle=row["handle"] or values.slug(row["name"]),
                name=row["name"],
                by_sku=not row["handle"],
            )
            product = above
        elif above and "options" in variant:  # a further variant of the product above
            product = above
        elif row["sku"]:
            product = {"handle": row["sku"], "by_sku": True}
        else:
            row.problem("name", "it is blank")
            continue
        same = (product["handle"], row["sku"], *variant.get("options", {}).values())
        first = listed.setdefault(same, variant)
        if first is not variant and "location" in table.columns:
            if variant.get("stock"):
                first["stock"] = (first.get("stock") or 0) + variant["stock"]
            continue
        if first != variant and row["sku"]:
            row.problem("sku", f"{values.quoted(row['sku'])} came earlier with other figures")
        details = given(
            description=plain_text(row["description"]),
            url=row["url"],
            tags=row.listed("tags") + row.listed("category"),
            published=publishing.of_row(row),
            variants=[variant] if variant else None,
        )
        drafts.append((row, product | details))
    for row, draft in drafts:  # only now is the stock of all locations added up
        row.add(draft)


def _variant(row: Row) -> Draft:
    options = {name: row[name] for name in CHOICES}
    options |= options_of(row, [row[f"option{n}_name"] for n in OPTIONS])
    price, sale = row.amount("price"), row.amount("sale_price")
    variant = given(
        sku=row["sku"], options=given(**options), price=sale or price, currency=row.currency
    )
    flagged = "flag" in row.table.called("stock") and values.yes_or_no(row["stock"])
    if flagged or row["stock"].lower() in AVAILABILITY:
        return variant | {"stock": None}
    sold_out = row["stock"].lower() in SOLD_OUT or publishing.sold_out(row)
    return variant | given(stock=0 if sold_out else row.count("stock"))


def _customers(table: Table) -> None:
    for row in table.rows():
        if email := row.read("email", values.email):
            name = row["name"] or f"{row['first_name']} {row['last_name']}".strip()
            row.add(given(email=email, name=name, address=row.address()))
        elif not row["email"]:
            table.intake.note("customers without an email address were left out.")


def _faq(table: Table) -> None:
    ticked = publishing.ticked(table)
    for row in table.rows():
        question, answer = plain_text(row["question"]), plain_text(row["answer"])
        entry = given(question=question, answer=answer, url=row["url"])
        unseen = (row["question"] and not question) or (row["answer"] and not answer)
        if unseen or publishing.of_row(row) is False or not all(row[name] for name in ticked):
            if question:
                row.add(entry | {"published": False})
        elif question and answer:
            row.add(entry)
        elif question or answer:
            row.problem("answer" if question else "question", "it is blank")


# Without these, orders whose number goes by an unknown name would pass for something else.
OF_ORDERS = "order date, order status, order total, tracking, tracking number"
PRODUCTS = Layout(
    "products",
    ORIGIN,
    {
        "handle": "handle, url handle, slug",
        "name": "product name, name, product, title, product title, item name, item",
        "description": "description, product description, details, short description, body html",
        "url": "url, link, product url, product link, page",
        "tags": "tags, keywords",
        "category": "category, categories",
        **publishing.columns(publishing.OF_PRODUCTS),
        "location": "location, warehouse",
        "sku": f"{SKU}, code",
        "price": (
            "price, variant price, unit price, retail price, regular price, selling price, "
            "list price, rrp"
        ),
        "sale_price": "sale price",
        "currency": "currency, currency code",
        "stock": (
            "stock, stock quantity, stock level, quantity in stock, qty in stock, inventory, "
            "inventory quantity, variant inventory qty, quantity, qty, available, on hand, "
            "in stock, availability"
        ),
        **CHOICES,
        **OPTION_COLUMNS,
    },
    ["name sku handle", "price sale_price stock description"],
    _products,
    f"{EMAIL}, customer, customer name, date, invoice, invoice no, invoice number, {OF_ORDERS}",
)
CUSTOMERS = Layout(
    "customers",
    ORIGIN,
    {
        "email": EMAIL,
        "name": "name, full name, customer name, customer",
        "first_name": "first name, given name",
        "last_name": "last name, surname, family name",
        **ADDRESS_COLUMNS,
    },
    ["email", "name first_name last_name line1"],
    _customers,
    f"{SKU}, item, product, total, amount, price, quantity, qty, {OF_ORDERS}",
)
FAQ = Layout(
    "faq",
    ORIGIN,
    {
        "question": "question, questions, q, faq, title, topic",
        "answer": "answer, answers, a, response, reply",
        "url": "url, link, source, page",
        **publishing.columns(publishing.OF_ANSWERS),
    },
    ["question", "answer"],
    _faq,
)
