"""Keeps card details, and characters that no database or platform takes, out of what is stored."""

import re

from agent import card_details
from agent.card_details import A_CARD, CARD, CODE, EXPIRY

MASK = "[card number removed]"
_MASKS = str.maketrans({CARD: MASK, EXPIRY: "[expiry removed]", CODE: "[CVC removed]"})
LONGEST_CARD = 19
# Between the groups: spaces of any kind, dashes as a phone retypes them, dots or slashes.
_DIGITS = re.compile(r"(?<!\d)\d(?:[\s./_\u200b\u2010-\u2015-]{0,3}\d){12,}")
_CARD = re.compile(r"3[47]\d{13}|3[068]\d{12}|(?:[456]\d|2[2-7]|35)\d{14}(?:\d{3})?")
# With a wrong, missing or extra digit, a number is still most of a card's.
_MISTYPED = re.compile(
    r"""(?<![\w+#@/=-])
    (?: (?P<grouped> [2-6]\d{2,4} (?P<gap>[ .-]) (?: \d{3,5} (?P=gap) \d{3,5} (?P=gap) \d{3,5}
                                               | \d{5,7} (?P=gap) \d{4,6} ) )
      | [2-6]\d{13,18} )
    (?![\w-])""",
    re.X,
)
_NAMED = re.compile(
    rf"""(?P<card>{A_CARD})
    | \b (?: order | track | parcel | invoice | ref(?:erence)?\b | serial | imei | barcode | sku
           | item | account | phone | call | gift | loyalty | voucher | coupon | code | id\b )""",
    re.I | re.X,
)
_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[0-9]{1,3})?\b")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def _checks_out(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in doubled) % 10 == 0


def _mask(run: re.Match[str]) -> str:
    """Masks the cards in a run of digit groups, which may hold an order number or a date too."""
    groups, masked, done = list(re.finditer(r"\d+", run[0])), "", 0
    for start, first in enumerate(groups):
        digits = ""
        for last in groups[start : start + LONGEST_CARD]:
            digits += "".join(str(int(digit)) for digit in last[0][: LONGEST_CARD + 1])
            if len(digits) > LONGEST_CARD:
                break
            # Two readings may overlap, and neither is left showing.
            if _CARD.fullmatch(digits) and _checks_out(digits):
                if first.start() >= done:
                    masked += run[0][done : first.start()] + CARD
                done = max(done, last.end())
    return masked + run[0][done:]


def _mask_mistyped(found: re.Match[str]) -> str:
    """Goes by what the number is called, or else by its layout and what follows it."""
    text, groups = found.string, re.findall(r"\d+", found[0])
    if len("".join(groups)) < 14:
        return found[0]
    if names := list(_NAMED.finditer(text, max(found.start() - 40, 0), found.start())):
        return CARD if names[-1]["card"] else found[0]
    rest = text[found.end() : found.end() + 60]
    listed = len({group[:2] for group in groups}) == 1 < len(set(groups))  # as 4001 4002 4003 4007
    has_details = {EXPIRY, CODE} & set(card_details.masked(CARD + rest))
    return CARD if (found["grouped"] and not listed) or has_details else found[0]


def _mask_cards(text: str) -> str:
    return _MISTYPED.sub(_mask_mistyped, _DIGITS.sub(_mask, text))


def _is_iban(written: str) -> bool:
    packed = written.replace(" ", "")
    return int("".join(str(int(each, 36)) for each in packed[4:] + packed[:4])) % 97 == 1


def printable(text: str) -> str:
    """Also keeps text from reaching a terminal as escape codes."""
    return _UNPRINTABLE.sub("", text).strip()


def cleaned(text: str) -> str:
    """A bank account's number stays whole, though a part of it can pass for a card's."""
    text, masked, done = printable(text), "", 0
    for found in _IBAN.finditer(text):
        if _is_iban(found[0]):
            masked += _mask_cards(text[done : found.start()]) + found[0]
            done = found.end()
    return card_details.masked(masked + _mask_cards(text[done:])).translate(_MASKS)
