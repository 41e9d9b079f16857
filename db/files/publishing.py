"""Tells whether a product, an FAQ row or a page is meant for customers."""

import re
from collections.abc import Iterable, Mapping

from db.files import values
from db.files.layout import dated, spelt
from db.files.table import NOTHING, Row, Table

# Each is a field of its own, since a sheet may have several and any one can say no.
SHOWING = ("published", "active", "status", "visible", "visibility", "public", "enabled", "live")
HIDING: tuple[str, ...] = ("hide", "disabled", "inactive", "deleted")
HIDING += ("hidden", "draft", "archived", "discontinued", "internal", "private", "unpublished")
OF_PRODUCTS = (*SHOWING, *HIDING)
FOR_ANSWERS = ("state", "audience", "access", "approved", "show")
OF_ANSWERS = (*OF_PRODUCTS, *FOR_ANSWERS)
OTHER_HEADERS = {
    "published": "publish, published status, publish status, publication status, publish state",
    "visibility": "visible to",
    "internal": "internal only, internal use, staff only, agents only, confidential",
    "public": "customer facing, customer visible",
    "show": "display, show on site, show on website",
}
NONE_LEFT = ("out of stock", "sold out")
SHOWN = (
    "published, publish, active, live, enabled, visible, shown, show, public, online, on, "
    "approved, final, answered, current, ok, external, everyone, all, anyone, customer, "
    "customers, in stock, available, catalog, search, catalog search"
)
WITHHELD = (
    "unpublished, not published, draft, inactive, disabled, hidden, hide, not visible, private, "
    "offline, off, archived, discontinued, deleted, trash, retired, expired, outdated, obsolete, "
    "internal, internal only, staff, staff only, agents, agents only, admin, admins, restricted, "
    "confidential, unlisted, review, in review, needs review, pending review, scheduled, "
    "not visible individually, in progress, wip, todo, to do, rejected"
)
WORDS = dict.fromkeys((*SHOWN.split(", "), *NONE_LEFT), True)
WORDS |= dict.fromkeys(WITHHELD.split(", "), False)


def columns(fields: Iterable[str]) -> dict[str, str]:
    headers = {name: spelt("-, is", name) for name in fields}
    headers["published"] += f", {dated('published, publish')}"
    return headers | {n: f"{headers[n]}, {h}" for n, h in OTHER_HEADERS.items() if n in headers}


def of_row(row: Row) -> bool | None:
    """None where it does not say."""
    said = {_says(row, name) for name in OF_ANSWERS if name in row.table.columns} - {None}
    return all(said) if said else None


def _says(row: Row, name: str) -> bool | None:
    if (word := values.words(row.table.meant(row[name]))) in WORDS and not (
        name in HIDING and word in ("on", "off", "ok")
    ):
        return WORDS[word]
    if row[name].lower() in NOTHING and name not in (*HIDING, "status", "state"):
        return False
    happened = row.happened(name)
    return happened if happened is None else happened != (name in HIDING)


def sold_out(row: Row) -> bool:
    return any(row[name].lower() in NONE_LEFT for name in SHOWING)


def ticked(table: Table) -> list[str]:
    """The columns that only ever say yes, so that a blank is their way to say no."""
    names = ("published", "active", "visible", "public", "enabled", "live", "approved", "show")
    return [
        name
        for name in names
        if name in table.columns
        and {_says(row, name) for row in table.rows(quiet=True)} == {True, None}
    ]


def of_page(facts: Mapping[str, str]) -> bool:
    """By its front matter, whose other words are the site's own business."""
    for name in facts.keys() & OF_ANSWERS:
        fact = re.sub(r"[\[\]]", "", facts[name])
        if WORDS.get(values.words(fact)) is False or values.yes_or_no(fact) is (name in HIDING):
            return False
    return True
