"""Reads a message into requests: by rule where the wording is plain, else by the classifier."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files

from agent.understanding import cues
from agent.understanding.classifier import Classifier
from agent.understanding.clauses import Part, split
from agent.understanding.numbers import order_numbers
from agent.understanding.phrases import Phrase
from agent.understanding.wording import is_english, is_foreign, tidy
from db.search.encoder import Encoder

LONGEST = 1500
MOST_PARTS = 4
# The classifier's chance of an intent, from which it is offered, acted on, and needs no model.
POSSIBLE, LIKELY, CERTAIN = 0.12, 0.5, 0.85
ODDS = 5  # how much more likely a rule makes the intent that it points to
# An intent's usual tool, then the one that a cue chooses instead.
TOOLS = {
    "order_status": ("get_order", {"list_orders": cues.ALL_ORDERS}),
    "refund_status": ("get_order", {}),
    "cancel_order": ("cancel_order", {}),
    "change_address": ("change_address", {"change_default_address": cues.DEFAULT_ADDRESS}),
    "change_items": ("change_items", {}),
    "return": ("return_items", {"exchange_items": cues.EXCHANGE}),
    "human": ("ask_human", {}),
    "question": ("search", {"watch_stock": cues.WATCH}),
    "smalltalk": ("", {"thank": cues.THANKS, "help": cues.HELP, "greet": cues.GREETING}),
}
CHANGES = {"cancel_order", "change_address", "change_items", "return"}
NO_REQUEST = ("question", "smalltalk")
SPARED = re.compile(
    r"(?:\bnot|n['’]?t|\bkeep|\bleave|\bexcept|\binstead of) (?:want to )?"
    r"(?:(?:cancel|return|change|touch) )?(?:my )?(?:order )?#?([\w-]+)",
    re.I,
)
ANSWER = re.compile(r"(?:yes|yeah|no)(?: please)?")
MORE = re.compile(r"\S (?:and|also|plus|then) ")
ANOTHER_ORDER = re.compile(r"\b(?:last|latest|recent|other)\b", re.I)


@dataclass(frozen=True)
class Request:
    intent: str
    tool: str
    words: str  # the part of the message that it came from
    orders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    requests: tuple[Request, ...]  # the main one first; empty when unsure
    sure: bool  # of the whole message, with nothing left that needs a model
    guesses: tuple[Request, ...] = ()  # when unsure, what to offer as buttons
    orders: tuple[str, ...] = ()  # every order number in the message


class Reader:
    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder, self._classifier = encoder, Classifier(encoder)

    @cached_property
    def _reactions(self) -> Classifier:
        source = files(__package__).joinpath("reactions.txt").read_text("utf-8")
        return Classifier(self._encoder, source)

    def reaction(self, text: str) -> dict[str, float]:
        """The chance of each heading of reactions.txt, for a message that follows an offer."""
        words = re.sub(r"\d+", "7", text[:LONGEST])  # the examples' only figure
        return self._reactions.chances(words, tidy(words))

    def read(self, text: str) -> Reading:
        whole = len(text) <= LONGEST
        text = unicodedata.normalize("NFKC", text[:LONGEST])[:LONGEST]
        orders, tidied = order_numbers(text), tidy(text)
        if not tidied or is_foreign(tidied):
            # Showing an order is harmless, whatever was asked about it.
            shown = (Request("order_status", "get_order", text, orders),) if orders else ()
            return Reading(shown, False, orders=orders)
        parts = split(text)
        readings = [self._read_part(part) for part in parts[:MOST_PARTS]]
        requests = _arrange([request for each in readings for request in each.requests])
        guesses = tuple(guess for each in readings for guess in each.guesses)
        # A figure may pass for an order's number only in its own part.
        orders = tuple(dict.fromkeys([*orders, *(n for each in requests for n in each.orders)]))
        if cues.TAKEN_BACK.search(tidied) and any(r.intent not in NO_REQUEST for r in requests):
            requests, guesses = (), requests
        sure = whole and len(parts) <= MOST_PARTS and all(each.sure for each in readings)
        return Reading(requests, sure and bool(requests), () if requests else guesses[:3], orders)

    def _read_part(self, part: Part) -> Reading:
        plain = part.phrase.intent if part.phrase else "smalltalk"
        if not part.unread and plain not in part.refused:
            # A bare yes or no answers something that only the conversation knows.
            return Reading((_request(plain, part),), not ANSWER.fullmatch(part.tidied))

        chances = self._chances(part)
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        best = ranked[0]
        # A colour or a product's name can look like a return, but gives no ground for one.
        groundless = best == "return" and not cues.GOES_BACK.search(part.tidied)
        if best != "other" and chances[best] >= LIKELY and not groundless:
            sure = chances[best] >= CERTAIN and _is_all_read(best, part)
            return Reading((_request(best, part),), sure)
        offered = [i for i in ranked if i not in ("other", "smalltalk") and chances[i] > POSSIBLE]
        return Reading((), False, tuple(_request(intent, part) for intent in offered))

    def _chances(self, part: Part) -> dict[str, float]:
        tidied = part.tidied
        chances = self._classifier.chances(part.words, tidied)
        if part.phrase and not part.phrase.yields:
            chances[part.phrase.intent] *= ODDS
        if cues.SUPPOSING.search(tidied) or cues.ACCOUNT.search(tidied):
            chances["question"] *= ODDS
        total = sum(chances.values())
        out = part.refused | {i for i, cue in cues.NEEDED.items() if not cue.search(tidied)}
        if cues.MENTIONED.search(tidied) and not part.phrase:
            out |= CHANGES
        # What is ruled out is not shared among the rest: the message stays doubtful.
        return {intent: chance / total for intent, chance in chances.items() if intent not in out}


def _is_all_read(intent: str, part: Part) -> bool:
    """Whether acting on this intent leaves nothing in the part unanswered."""
    tidied = part.tidied
    if cues.REFERENCE.search(tidied) or not is_english(tidied):
        return False
    if intent == "question":
        personal = cues.OWN_ORDER.search(tidied) or cues.CONTACT.search(tidied)
        return sum(c.asks for c in part.clauses) <= 1 and len(part.unread) <= 2 and not personal
    said = cues.EXPLICIT.get(intent)
    spoken = {name for name, cue in cues.EXPLICIT.items() if cue.search(tidied)}
    if cues.FAULT.search(tidied) and intent == "order_status":
        return False
    if cues.CONDITION.search(tidied) or cues.ACCOUNT.search(tidied):
        return False
    if not said or spoken - {intent, "order_status"}:
        return False
    return (intent in spoken or part.phrase == Phrase(intent)) and all(
        clause.is_background or (said.search(clause.tidied) and not MORE.search(clause.tidied))
        for clause in part.unread
    )


def _request(intent: str, part: Part) -> Request:
    named, spared = order_numbers(part.words), SPARED.findall(part.words)
    if intent == "change_items" and not named and part.tidied.startswith("exchange"):
        intent = "return"
    usual, others = TOOLS[intent]
    orders = tuple(number for number in named if number not in spared or intent == "order_status")
    if not named and not ANOTHER_ORDER.search(part.words):
        orders = order_numbers(part.text)  # "Don't cancel 1002, just tell me where it is"
    said = tidy(part.text) if intent == "smalltalk" else part.tidied
    tool = next((tool for tool, cue in others.items() if cue.search(said)), usual)
    if orders and tool in ("list_orders", "change_default_address"):
        tool = usual
    if tool == "change_default_address":
        intent = "question"  # it concerns the account, and changes no order
    return Request(intent, tool, part.words, () if intent in NO_REQUEST else orders)


def _arrange(requests: list[Request]) -> tuple[Request, ...]:
    """Gives "it" the order named before it, drops repeats, and puts open questions last."""
    kept: dict[tuple[object, ...], Request] = {}
    named: tuple[str, ...] = ()
    for request in requests:
        about_order = request.intent not in NO_REQUEST and request.tool != "list_orders"
        # An order that can still be changed has nothing to return.
        early = any(before.intent in CHANGES - {"return"} for before in kept.values())
        another = ANOTHER_ORDER.search(request.words) or (early and request.intent == "return")
        if about_order and not request.orders and not another:
            request = replace(request, orders=named)
        if request.tool.endswith("_items"):  # one proposal holds all that is asked of an order
            before = kept.pop((request.tool, request.orders), None)
            if before := before or kept.pop((request.tool, ()), None):
                request = replace(request, words=f"{before.words} and {request.words}")
        named = request.orders or named
        kept.setdefault((request.tool, request.orders if about_order else request.words), request)
    return tuple(sorted(kept.values(), key=lambda request: request.intent in NO_REQUEST))
