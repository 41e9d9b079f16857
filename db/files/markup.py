"""Turns HTML into the plain text that chat can show."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import TYPE_CHECKING
from urllib.parse import urljoin

if TYPE_CHECKING:
    from bs4.element import PageElement

BLOCKS = {"p", "div", "ul", "ol", "table", "tr", "section", "article", "blockquote", "pre", "dd"}
BLOCKS |= {"dl", "dt", "hr", "br", "details", "summary", "h1", "h2", "h3", "h4", "h5", "h6"}
_TAG = re.compile(
    r"</[a-z][\w-]*\s*>|<(br|p|li|img|hr|meta)\b[^<>]*>"
    r"|<[a-z][\w-]*\s[^<>]*\b(hidden|style=|class=)[^<>]*>",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w+;")


def plain_text(cell: str) -> str:
    """A cell that may hold HTML. One that does not keeps its lines, and any `<`."""
    if not _TAG.search(cell):
        return _ENTITY.sub(lambda entity: unescape(entity[0]), _COMMENT.sub("", cell)).strip()
    from db.files.visibility import parsed, remove_hidden  # slow to import

    remove_hidden(soup := parsed(cell), cell)
    return tidy(pieces(soup))


def pieces(node: "PageElement", base: str = "") -> Iterator[str]:
    """Lists keep their marks, table rows their cells, and links their addresses."""
    from bs4.element import NavigableString, Tag

    if type(node) is NavigableString:
        yield node if node.find_parent("pre") else re.sub(r"\s+", " ", node)
    if not isinstance(node, Tag) or node.name in ("head", "title", "style"):
        return
    inner = "".join(piece for child in node.children for piece in pieces(child, base))
    if node.name == "li":
        numbered = node.parent and node.parent.name == "ol"
        mark = f"{len(node.find_previous_siblings('li')) + 1}." if numbered else "-"
        yield f"\n{mark} {inner.strip()}\n"
    elif node.name in ("td", "th"):
        yield inner.strip() + (" | " if node.find_next_sibling(("td", "th")) else "")
    elif node.name == "a" and (link := _address(str(node.get("href", "")), base)):
        yield inner if link in inner or not inner.strip() else f"{inner} ({link})"
    else:
        yield f"\n{inner}\n" if node.name in BLOCKS else inner


def _address(href: str, base: str) -> str:
    if href.startswith(("mailto:", "tel:")):
        return href.partition(":")[2].partition("?")[0]
    try:
        link = "" if href[:1] in "#" else urljoin(base, href)
    except ValueError:
        return ""
    return link if link.startswith(("http://", "https://")) else ""


def tidy(parts: Iterable[str]) -> str:
    lines = (" ".join(line.split()) for line in "".join(parts).splitlines())
    return "\n".join(filter(None, lines))
