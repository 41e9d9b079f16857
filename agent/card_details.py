"""Finds what is written with a card's number: its expiry date and its security code.

It works on text in which each card's number has become `CARD`, and puts one character in place of
each detail too, so that no later pattern reads a mask's own words.
"""

import re

CARD, EXPIRY, CODE = "\x01", "\x02", "\x03"  # which no printable text holds
_DETAIL = f"[{CARD}{EXPIRY}{CODE}]"


def _pattern(written: str) -> re.Pattern[str]:
    return re.compile(written, re.I | re.X)


A_CARD = r"""(?<!gift\s) (?<!loyalty\s) (?<!sim\s) (?<!sd\s)
    \b (?:card|cc|visa|master\s?card|amex|american\sexpress|maestro|debit|credit) (?![a-z])"""
_GAP = r"[\s,;:=|/()\[\]*_`'\"“”.–—-]"
# Between a label and its value: "CVC: ", "expiry date is ", "security code on the back is ".
_IS = rf"""(?: {_GAP} | [#>?] | ['’]s | mm\s?/\s?yy(?:yy)? | [34]\sdigits?
    | (?:is|are|was|be|should|it|its|as|date|code|number|no|on|in|at|of|for|from|the|my|this|that
        |card|back|front|end) (?![a-z]) ){{0,24}}?"""

_MONTH, _YEAR = r"(?:0?[1-9]|1[0-2])", r"(?:20)?[2-4]\d"
_MONTH_NAME = r"""(?: jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july?
    | aug(?:ust)? | sep(?:t|tember)? | oct(?:ober)? | (?:nov|dec)(?:ember)? )"""
# Neither a part of a longer number or a whole date, nor an amount.
_STARTS = r"(?<![\d$€£¥#]) (?<!\d[/.-])"
_ENDS = (
    r"(?! \d | [.,]\d\d?(?![\d/]) | [/-]\d\d(?:\d\d)?(?!\d) | \s?(?:[%$€£]|usd|eur|dollar|pound) )"
)
_DATE = rf"""{_STARTS} (?: {_MONTH} \s?[/\\–-]\s? {_YEAR} | 20[2-4]\d [/-] {_MONTH}
    | \b {_MONTH_NAME} [\s.,/'’-]{{0,3}} {_YEAR} ) {_ENDS}"""
# These could be anything but for a label or a card just before them.
_LOOSE_DATE = rf"(?: {_MONTH} [\s.|,]{{1,3}} | 0[1-9] | 1[0-2] ) {_YEAR}"
_DIGITS = rf"(?<![\d$€£¥#]) \d{{3,4}} (?![a-z]{{1,2}}\b) {_ENDS}"

_EXPIRES = r"""(?<![a-z]) (?: exp(?:ir(?:y|es?|ed|ation|ing))? | mm\s?/\s?yy(?:yy)?
    | (?:valid|good) \s (?:thru|through|until|till|to) )"""
_CODE_NAME = r"""(?<![a-z]) (?: (?:cvv|cvc|ccv)2? | cv2 | cvn
    | card \s (?:security|verification) (?:\svalue)?
    | (?:[34]|three|four) \s (?:digits|numbers) \s (?:on|at|from) \s the \s back
    | back \s of \s (?:my|the) \s card )"""
# A gate has a security code too, and a parcel may need it.
_SECURITY_CODE = r"(?<![a-z]) sec(?:urity)? \.? \s? (?:code|number|no|digits)"
_DOOR = _pattern(r"\b (?:gate|door|building|entry|entrance|alarm|lobby|locker|buzzer|keypad)")
_WITH_A_CARD = r"""(?<![a-z]) (?: csc | cid | cv | sec(?:urity)? | pin | the\sback | [34]\sdigits
    | (?<!zip\s) (?<!post\s) (?<!postal\s) (?<!area\s) (?<!promo\s) (?<!error\s) code )"""
_ALONE = _pattern(
    rf"""\W* (?: (?P<date>{_DATE}) {_GAP}+ (?P<code>\d{{3}})
               | (?: (?:and|it|its|the)\s )* {_EXPIRES} {_IS} (?:{_DATE}|{_LOOSE_DATE})
                 (?:{_GAP}+ \d{{3,4}})? ) \W*"""
)
_DAY = _pattern(r"\b (?:on|by|since|from|before|after|until|in|of|ordered|placed|due|for) \W* $")
# A cardholder's name may stand between the number and the date.
_NEAR = r"[^\w\x01-\x03]* (?: [^\W\d]\w*+ [^\w\x01-\x03]* ){0,5}"
_IS_SOMETHING_ELSE = (
    r"\s (?: is | (?:\w+\s){1,3} (?:st|street|rd|road|ave|avenue|lane|drive|way) ) \b"
)


def _mask(pattern: str, mask: str, text: str) -> str:
    """Keeps the pattern's first group, and masks the rest of it."""
    return _pattern(pattern).sub(rf"\1{mask}", text)


def masked(text: str) -> str:
    if not any(map(str.isdigit, text)):
        return text
    alone = _ALONE.fullmatch(text)
    if alone and alone["date"]:
        return text.replace(alone["date"], EXPIRY, 1).replace(alone["code"], CODE, 1)
    names = [_CODE_NAME]
    names += [_SECURITY_CODE] * (CARD in text or not _DOOR.search(text))
    names += [_WITH_A_CARD] * (CARD in text)
    text = _mask(rf"( (?:{'|'.join(names)}) {_IS} ) (?!{_DATE}) {_DIGITS}", CODE, text)
    text = _mask(
        rf"() {_DIGITS} (?= (?:\s is \s (?:the|my) \s | \s?\( ) {_CODE_NAME} )", CODE, text
    )
    if alone or CARD in text or CODE in text or _pattern(A_CARD).search(text):
        text = _mask(rf"( {_EXPIRES} {_IS} ) (?: {_DATE} | {_LOOSE_DATE} {_ENDS} )", EXPIRY, text)
    return _unlabelled(text) if re.search(_DETAIL, text) else text


def _unlabelled(text: str) -> str:
    """A date or a code that is known only by standing beside another detail."""
    before = _pattern(rf"{_DETAIL} (?:{_GAP}+ \d{{3,4}} (?!\d))? {_NEAR} $")
    after = _pattern(rf"(?:{_GAP}+ \d{{3,4}})? {_NEAR} (?: {_IS} {CODE} | {_DETAIL} )")

    def date(found: re.Match[str]) -> str:
        lead = text[max(found.start() - 120, 0) : found.start()]
        beside = before.search(lead) or after.match(text, found.end())
        return EXPIRY if beside and not _DAY.search(lead) else found[0]

    def lacking(detail: str) -> bool:
        return text.count(detail) < max(text.count(CARD), 1)

    if lacking(EXPIRY):
        text = _pattern(_DATE).sub(date, text)
    if lacking(EXPIRY):
        text = _mask(
            rf"( {CARD} {_GAP}* ) {_LOOSE_DATE} (?= {_GAP}+ (?:{CODE}|\d{{3,4}}\b) )", EXPIRY, text
        )
    if lacking(EXPIRY):  # half of a date can pass for the start or the end of the number
        text = _mask(rf"( {CARD} ) \s?[/.-]\s? {_YEAR} {_ENDS}", EXPIRY, text)
        text = _mask(rf"( ^ | \D ) {_MONTH} (?= \s?[/.-]\s? {CARD} )", EXPIRY, text)
        text = _mask(rf"( {_EXPIRES} {_IS} ) {_MONTH} (?= \s {CARD} )", EXPIRY, text)
    if lacking(CODE):
        follows = rf"( {_DETAIL} {_GAP}* (?:(?:and|&)\s)? )"
        text = _mask(rf"{follows} {_DIGITS} (?!{_IS_SOMETHING_ELSE})", CODE, text)
    if lacking(CODE):
        leads_on = rf"(?= {_GAP}+ (?: {_EXPIRES} {_IS} )? {_DETAIL} )"
        text = _mask(rf"( ^ | [^\W\d] [\n,] \s? ) \d{{3}} {leads_on}", CODE, text)
    return text
