"""Takes out of HTML what a visitor cannot see. What a click would open stays."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from urllib.parse import unquote, urlsplit

import soupsieve
from bs4 import BeautifulSoup, Tag
from bs4.element import Stylesheet

LARGEST_SHEET = 10_000_000
UNSEEN = ("script", "template", "noscript", "svg", "iframe", "object", "datalist", "noembed")
STRUCK = ("del", "s", "strike")
BARS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt")
# The usual names, whose style sheets are seldom saved with the page.
HIDING_CLASSES = {"hidden", "hide", "is-hidden", "d-none", "invisible", "u-hidden", "uk-hidden"}
HIDING_CLASSES |= {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"}
HIDING_VALUES = {
    "display": r"none",
    "visibility": r"hidden|collapse",
    "content-visibility": r"hidden",
    **dict.fromkeys(("opacity", "font-size", "height", "max-height", "width"), r"0[.0]*[a-z%]*"),
    **dict.fromkeys(("left", "top", "text-indent"), r"-\d{3,}[a-z]*"),
}
BOX = ("height", "max-height", "width")
OPENS = "opens"  # among a tag's styles, if a rule shows it once it is pressed or chosen

_STATE = re.compile(r"open|active|\.show\b|expand|checked|target|current|selected|visible")
_FADES_IN = re.compile(r"animat|fade|reveal|\baos\b|\bwow\b|data-w-id")
_SHOWN_WHEN_WIDE = re.compile(r"\b(\w+:|d-\w\w+-)(block|flex|grid|inline|table)")
_FOLDING = re.compile(r"accordion|collaps|toggle|disclosure|expand|spoiler")
_PANEL = re.compile(r"answer|panel|faq[-_]*(a\b|body|content)")
_TAB = re.compile(r"\btabs?[-_]*(pane|content|item|body)")
_MORE = re.compile(
    r"\W*((\w+ )?more( info\w*| details)?|(show|reveal|expand|read|continue reading)( \w+){0,2}"
    r"|(see|view) (all|details|full \w+))\W*"
)
_NAMED_MORE = re.compile(r"(?<![a-z])(read|show|see)?more")
_TARGETS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "onclick")

Styles = dict[str, tuple[tuple[int, ...], str]]  # each property's weight in the cascade, and value


def parsed(html: str) -> BeautifulSoup:
    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.find_all(UNSEEN + STRUCK):
        tag.extract()
    return soup


def link_styles(soup: BeautifulSoup, folder: Path) -> None:
    """Take in the style sheets that were saved with the page, in or under its folder."""
    for link in soup.select("link[rel~=stylesheet][href]:not([media=print])"):
        with suppress(OSError, ValueError):
            file = (folder / unquote(urlsplit(str(link["href"])).path).lstrip("/")).resolve()
            if file.is_relative_to(folder.resolve()) and file.stat().st_size < LARGEST_SHEET:
                style = soup.new_tag("style")
                style.append(Stylesheet(file.read_text(errors="replace")))
                link.replace_with(style)


def remove_hidden(soup: BeautifulSoup, html: str) -> bool:
    """Whether any text was."""
    tags, styles = soup.find_all(True), _styles(soup)
    hidden = {id(tag): tag for tag in tags if _is_hidden(tag, styles)}
    if not hidden:
        return False
    targets = {
        name
        for tag in tags
        if (names := _opened_by(tag)) and id(tag) not in hidden
        if all(id(around) not in hidden or _is_pane(around) for around in tag.parents)
        for name in names
    }

    def closed(bar: Tag) -> bool:
        """Whether all that stands under it is hidden."""
        body = bar.find_next_sibling()
        if not isinstance(body, Tag) or id(body) not in hidden:
            return False
        after = next((n for n in body.next_siblings if n.get_text(strip=True)), None)
        return after is None or (
            isinstance(after, Tag)
            and (after.name in BARS or _kind(after) == _kind(bar) or id(after) in hidden)
        )

    @cache
    def all_closed(kind: tuple[str, str]) -> bool:
        """Nobody hides every answer of a page but to have a script open them."""
        bars = [tag for tag in tags if _kind(tag) == kind]
        return len(bars) > 1 and all(map(closed, bars))

    @cache
    def folded(kind: tuple[str, str], asks: bool) -> bool:
        """Whether such bars' answers are closed, but for one that a script starts with open."""
        bars = (tag for tag in tags if _kind(tag) == kind and _asks(tag) == asks)
        shut = [id(body) in hidden for bar in bars if (body := bar.find_next_sibling())]
        return all(shut) or (shut.count(False) == 1 and len(shut) > 2 and "<script" in html.lower())

    @cache
    def left_open(name: str) -> bool:
        return html.lower().count(f"</{name}>") < len(soup.find_all(name))

    def opens(tag: Tag) -> bool:
        if _is_pane(tag) or tag.get("id") in targets or OPENS in styles[id(tag)]:
            return True
        bar = tag.find_previous_sibling()
        if not isinstance(bar, Tag) or id(bar) in hidden or bar.name == "summary":
            return False
        if _is_bar_of(bar, tag, alone=closed(bar), folded=folded(_kind(bar), _asks(bar))):
            return True
        return (bar.name in BARS or _asks(bar)) and closed(bar) and all_closed(_kind(bar))

    more = {key: parts for key, tag in hidden.items() if (parts := _read_more(tag, hidden))}
    gone = [tag for key, tag in hidden.items() if key not in more and not opens(tag)]
    for part in chain(*more.values()):
        part.extract()
    ended = [tag for tag in gone if tag.name in ("p", "li", "dd", "tr") and left_open(tag.name)]
    for tag in ended:  # the parser nests what follows a tag that needs no end
        if after := tag.find((tag.name, *BARS) if tag.name == "p" else tag.name, recursive=False):
            tag.insert_after(after, *after.next_siblings)
    return bool("".join(tag.extract().get_text(strip=True) for tag in gone))


def _is_hidden(tag: Tag, styles: defaultdict[int, Styles]) -> bool:
    if tag.name in ("html", "body", "main"):  # hidden only while the page loads
        return False
    style = {name: value for name, (_, value) in styles[id(tag)].items()}
    for name in (name for name, value in style.items() if _hides(name, value)):
        if name in BOX:  # text spills out of an empty box, unless it is clipped
            hides = any(style.get(n) in ("hidden", "clip") for n in ("overflow", "overflow-y"))
            hides &= "transition" not in style  # then it slides open
        elif name == "font-size":  # it may only close the gaps between its children
            hides = not any(name in styles[id(child)] for child in tag.find_all(True))
        else:
            hides = name == "display" or not _FADES_IN.search(f"{tag.attrs} {style.keys()}")
        if hides:
            return True
    classes = tag.get_attribute_list("class")
    return (
        tag.has_attr("hidden")
        or (tag.name == "dialog" and not tag.has_attr("open"))
        or (tag.get("aria-hidden") == "true" and not tag.find(("main", "h1")))
        or (not HIDING_CLASSES.isdisjoint(classes) and not _SHOWN_WHEN_WIDE.search(_names(tag)))
    )


def _hides(name: str, value: str) -> bool:
    return name in HIDING_VALUES and bool(re.fullmatch(HIDING_VALUES[name], value))


def _names(tag: Tag) -> str:
    return " ".join([*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]).lower()


def _opened_by(tag: Tag) -> list[str]:
    """The ids of what pressing it shows."""
    said = [str(tag[name]) for name in _TARGETS if tag.has_attr(name)]
    if tag.name == "a" and str(tag.get("href")).startswith("#"):  # else it is a table of contents
        around = " ".join(f"{_names(t)} {t.get('role')}" for t in [tag, *tag.parents][:4])
        if re.search(r"\btab(s|list)?\b|toggle|accordion", f"{around} {' '.join(tag.attrs)}"):
            said.append(str(tag["href"]))
    return re.findall(r"[\w:-]+", " ".join(said))


def _is_pane(tag: Tag) -> bool:
    return (
        tag.get("role") == "tabpanel"
        or tag.get("hidden") == "until-found"
        or bool(_TAB.search(_names(tag)))
    )


def _kind(tag: Tag) -> tuple[str, str]:
    return tag.name, " ".join(tag.get_attribute_list("class")[:1])


def _asks(tag: Tag) -> bool:
    return tag.get_text().strip(" \n\t+▼▾›").endswith(("?", "？"))


def _is_control(tag: Tag) -> bool:
    return (
        tag.name in ("button", "label")
        or tag.get("role") == "button"
        or any(name.endswith("click") for name in tag.attrs)
    )


def _beside(tag: Tag, *, after: bool) -> Tag | None:
    """With no text between. What stands beside its paragraph counts too."""
    for around in (tag, tag.parent or tag):
        nodes = around.next_siblings if after else around.previous_siblings
        if node := next((node for node in nodes if node.get_text(strip=True)), None):
            return node if isinstance(node, Tag) else None
    return None


def _read_more(tag: Tag, hidden: dict[int, Tag]) -> list[Tag]:
    """The control beside it that shows it, if that is no heading, and the dots in its place."""
    before = _beside(tag, after=False)
    for near in filter(None, (_beside(tag, after=True), before)):
        label = " ".join(near.get_text().lower().split())
        if id(near) in hidden or len(label.split()) > 4 or _asks(near) or near.name in BARS:
            continue
        for control in (near, *near.find_all(True, limit=2)):
            leads_nowhere = re.fullmatch(r"#!?|javascript:.*", str(control.get("href")))
            aimed = control.get("aria-controls", tag.get("id")) == tag.get("id")
            says_so = _MORE.fullmatch(label) or _NAMED_MORE.search(
                f"{_names(tag)} {_names(control)}"
            )
            if (_is_control(control) or leads_nowhere) and aimed and says_so:
                dots = before and before.get_text(strip=True) in ("...", "…")
                return [near, before] if before and dots else [near]
    return []


def _is_bar_of(bar: Tag, body: Tag, *, alone: bool, folded: bool) -> bool:
    """Whether these are the two halves of an accordion's item."""
    if _kind(bar) == _kind(body) != (bar.name, "") or body.select_one("[aria-expanded]"):
        return False  # a whole item is nobody's body
    parts = [bar, *bar.find_all(True, limit=4)]
    if len(bar.get_text().split()) > 40 or (len(parts) > 1 and bar.find(("p", "div"), string=True)):
        parts = [bar]  # it is the item before, or a text
    if switch := next((part for part in parts if part.has_attr("aria-expanded")), None):
        return switch["aria-expanded"] != "true" and not (body.get("id") and _opened_by(switch))
    pressed = any(map(_is_control, parts))
    if not (alone or pressed):
        return False
    if not ((asks := _asks(bar)) or pressed or bar.name in BARS):
        return bool(re.search(r"(accordion|toggle)[-_]*(title|head|trigger)", _names(bar)))
    around = _names(body.parent) if body.parent else ""
    return bool(
        (asks and (pressed or (folded and "question" in _names(bar))))
        or ((pressed or folded) and _PANEL.search(_names(body)))
        or _FOLDING.search(f"{_names(bar)} {_names(body)}")
        or (_FOLDING.search(around) and not re.search("body|content|panel", around))
    )


def _styles(soup: BeautifulSoup) -> defaultdict[int, Styles]:
    """What the page's own style sheets and attributes say of each tag, by its `id()`."""
    styles: defaultdict[int, Styles] = defaultdict(dict)
    tags, named = soup.find_all(True), defaultdict(list)

    def apply(tag: Tag, declared: list[tuple[str, str, bool]], weight: tuple[int, ...]) -> None:
        own = styles[id(tag)]
        for name, value, important in declared:
            if (important, *weight) >= own.get(name, ((), ""))[0]:
                own[name] = (important, *weight), value

    for tag in tags:
        apply(tag, _declared(str(tag.get("style", ""))), (1,))
        for name in (tag.name, *_names(tag).split()):
            named[name].append(tag)
    for selector, declared in _rules("\n".join(tag.get_text() for tag in named["style"])):
        kinds = (r"#", r"[.\[:]", r"(?:^|[\s>+~])[a-z]")
        weight = (0, *(len(re.findall(kind, selector)) for kind in kinds))
        shows = any(n in HIDING_VALUES and not _hides(n, value) for n, value, _ in declared)
        if shows and _STATE.search(selector):
            for name in re.findall(r"[.#]([\w-]+)", selector.split()[-1].lower()):
                for tag in () if _STATE.search(f".{name}") else named[name]:
                    styles[id(tag)][OPENS] = (), ""
        # Trying every rule on every tag would take minutes for a shop's theme.
        needed = re.sub(r"\(.*\)|\[.*?\]", "", selector.lower())
        if "\\" in needed or not all(named[n] for n in re.findall(r"[.#]([\w-]+)", needed)):
            continue
        subject = re.split(r"[\s>+~]", needed)[-1]
        last = re.search(r"[.#]([\w-]+)", subject) or re.match(r"([\w-]+)", subject)
        with suppress(soupsieve.SelectorSyntaxError, NotImplementedError):  # such as ::before
            if last and len(named[last[1]]) < 50:
                found = soupsieve.filter(selector, named[last[1]])
            else:
                first = re.match(r"[.#]([\w-]+)[^+~]*[\s>][^+~]*$", needed)
                roots = named[first[1]] if first else [soup]
                found = [tag for root in roots for tag in root.select(selector)]
            for tag in found:
                apply(tag, declared, weight)
    return styles


def _rules(css: str) -> Iterator[tuple[str, list[tuple[str, str, bool]]]]:
    """A rule for some screens only can show a thing, but not hide it."""
    within: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", re.sub(r"(?s)/\*.*?(\*/|\Z)", "", css)):
        if brace == "{":
            within.append(text.rpartition(";")[2].strip())
        elif brace and within:
            selectors, around = within.pop(), " ".join(within)
            if selectors.startswith("@") or re.search(r"\bprint\b|keyframes", around):
                continue
            declared = _declared(text)
            if "(" in around:
                declared = [one for one in declared if not _hides(*one[:2])]
            for selector in re.split(r",(?![^()]*\))", selectors) if declared else ():
                yield selector.strip(), declared


def _declared(style: str) -> list[tuple[str, str, bool]]:
    """The properties that can hide, each with its value and whether that is `!important`."""
    found = re.findall(r"(?<![\w-])([\w-]+)\s*:([^;!]*)(!?)", style.lower())
    wanted = (*HIDING_VALUES, "overflow", "overflow-y", "transition", "animation", "animation-name")
    return [(name, value.strip(), bool(bang)) for name, value, bang in found if name in wanted]
