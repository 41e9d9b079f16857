"""Words that point to an intent, or rule one out. They read tidied text (see wording.py)."""

import re

from agent.understanding.phrases import ANYONE, PERSON, compile_form


def _words(pattern: str) -> re.Pattern[str]:
    return compile_form(rf"(?<!\w)({pattern})(?!\w)")


def _gap(most: int) -> str:
    return rf" (\S+ ){{0,{most}}}"


_ORDER = r"(order|package|parcel|shipment|purchase|#)"
_ANYONE = rf"({ANYONE}|team|people|expert|employee|whoever|anyone|anybody)"

# The request is said outright, whatever else the sentence holds.
EXPLICIT = {
    "order_status": _words(
        rf"(status|check|checking|track|tracking|update on|where){_gap(5)}{_ORDER}"
        rf"|(order|shipping|delivery) status"
        rf"|when ((will|is|does|should|can|do|did){_gap(3)})?(my {_ORDER}|#)"
    ),
    "refund_status": _words(
        rf"(status|state|check|checking|update on|where|waiting|expecting|when){_gap(6)}refund"
        r"|refund status"
    ),
    "cancel_order": _words(rf"cancel{_gap(2)}({_ORDER}|it|product)"),
    "change_address": _words(
        rf"(change|changes|update|correct|fix){_gap(3)}(?<!email )(?<!billing )address"
    ),
    "change_items": _words(
        rf"(add|remove|delete|take|drop|swap){_gap(6)}(to|from|in|off|of){_gap(2)}{_ORDER}"
    ),
    "return": _words(r"(to|i|you|me|please) (return|exchange)|send (\w+ )?back"),
    "human": _words(
        rf"(talk|speak|chat|connect|transfer|put|discuss)\w*{_gap(3)}(to|with){_gap(2)}{_ANYONE}"
        rf"|(?<!do i )(want|need|get me|give me|is there|is any) {PERSON}"
        r"|(^|(please|you|someone|anyone|to|and|ok) )(call|phone|ring|contact) (m[ei]|us)"
        r"(?= (back|at|on|please|now|asap|about|when|today|tomorrow|urgently|for|regarding|\d)|$)"
        r"|please call|call (at|on) \d+|call ?back"
        r"|(get|give me|want|need|request|arrange|like) (an? )?(phone )?(call|ring)"
    ),
}
# Without one of its words, a message is never taken for this intent.
NEEDED = {
    "cancel_order": _words(
        r"cancel\w*|call off|stop|undo|void|scrap|back out|withdraw|delete|refund\w*"
        r"|money back|no longer"
        r"|anymore|any more|changed my mind|not (want|need|ship|send)"
    ),
    "change_address": _words(
        r"(?<!email )(?<!billing )address|destination|moved?|redirect|reroute|location|street"
        r"|apartment|zip|postcode|pincode"
        rf"|(send|sent|ship|shipped|deliver|delivered|go|going){_gap(3)}(to|somewhere)|where"
    ),
    "change_items": _words(
        r"add\w*|includ\w+|remov\w+|delete|drop|take|omit\w*|swap|switch|chang\w+|replace|modify"
        r"|edit|cancel|forgot|instead|rid|out of|off|wrong|upgrade|make|not (want|like)|no longer"
        r"|missed|extra|put|fix|one more|another|mistake|hates?"
    ),
    "refund_status": _words(r"refund\w*|return\w*|money|reimburs\w+|credited|amount|back|exchange"),
    # Staff are called at once, with no confirmation, so only clear words will do.
    "human": _words(
        rf"{EXPLICIT['human'].pattern}|(live|real|actual) (chat|agent|support|employee)"
        r"|representative|your (manager|supervisor)|in touch with me|escalate|(open|raise) a ticket"
        r"|(talk|speak) on (the )?(phone|call)"
        r"|(want|need|like) to (talk|speak)(?! to you)|connect me|^(\w+ )?(agent|executive|human)$"
        r"|(person|someone|anyone) to (talk|speak)|agent chat|not a bot"
    ),
}
_NOT = (
    r"((do|does|did|will|would|am|should|rather|please) not|never|no need|without|instead of"
    r"|rather than|no longer|not to|no) ((want|wanted|need|wish|like|mean|ask|asked|asking|said"
    r"|trying|looking|going|for|you|to|it|be|an?|any|the|my|this|order|#|get|really|ever) ){0,5}"
)
# "I do not want it, cancel it" loses its comma when tidied.
_VERB = r"(?<!it )(?<!order )(?<!this )(?<!# )"
REFUSED = {
    "cancel_order": _words(
        rf"{_NOT}({_VERB}cancel\w*|cancelled)"
        r"|(cancel|undo) (my|the) (return|refund|exchange|cancellation)"
    ),
    "change_address": _words(rf"{_NOT}(change|changing|update){_gap(2)}address"),
    "change_items": _words(rf"{_NOT}{_VERB}(add|remove|swap)"),
    "return": _words(rf"{_NOT}{_VERB}(return|returning|send it back)"),
    "human": _words(rf"{_NOT}((talk|speak|chat) (to|with)|call|contact|{PERSON})"),
}
# A change is spoken of, not asked for.
MENTIONED = _words(
    r"(why|who|did you|have you|should i|fee|how long|i already|i was going to|where do i)"
    rf"{_gap(4)}(cancel|cancelled|return|exchange|change|changed|remove|removed)"
)
TAKEN_BACK = _words(
    r"(?<=\S )(never mind|(actually|wait) (no|do not)|no wait|scratch that|forget (it|that)"
    r"|just kidding)( \S+){0,3}$|(no|actually|please) do not$"
)
CONDITION = _words(
    r"(?<!wondering )(?<!see )(?<!know )(?<!me )(?<!check )if(?! possible| you can| you could)"
    r"|unless|otherwise|in case|suppose|except|either|or|but not|not #|keep|maybe|might|thinking"
)
SUPPOSING = _words(
    r"^(\w+ )?(if (i|we)|in case|suppose)|what (if|happens)|policy|policies|usually"
    r"|in general|hypothetically"
    rf"|(can|could) i (still )?(cancel|return|exchange|change){_gap(4)}(after|once|later|if)"
)
ACCOUNT = _words(
    r"subscri\w+|membership|premium|password|(my|the) username|log ?in|newsletter|promo|coupon"
    r"|(access|into) my account"
)
FAULT = _words(
    r"stain\w*|damaged|broken|cracked|defective|faulty|torn|tear|ripped|expired|leak\w*|not fit"
    r"|too (big|small|tight|large)|wrong (size|colou?r|item|product)|(size|colou?r) is wrong"
)
CONTACT = _words(r"talk|speak|chat|call|connect|agent|human|executive|customer (care|service)")
# Only the conversation can say what these mean.
REFERENCE = _words(
    r"(first|second|third|other|same|that|this|which) ones?|the one|the other|earlier|you said"
    r"|as before|above|what about|how about|both|all (of )?(my|them)"
    r"|^(\w+ ){0,2}(is|are|does|do) (it(?! possible| take| cost to| safe to)|they|those|that)"
)
OWN_ORDER = _words(
    r"#|(my|our) (\w+ )?(orders?|package|parcel|shipment|purchase|delivery|refund)"
    r"|(i|we) ((?!not|never)\w+ ){0,2}(ordered|bought|purchased|placed|booked|received|paid|made)"
)
ASKING = compile_form(
    r"(what|when(?! (i|it|they) )|where|which|who|why|how|(do|does|did|is|are|was|has|have|can"
    r"|could|will|would|should) (i|you|we|it|my|the|there|this|that|they|your|order|#)"
    r"|i (also |just )?(want|need|would like)|tell|show|give|send|write|make|add|remove|change"
    r"|cancel|return|exchange|swap|track|check|update|find|let|ship|list|explain) "
)
STATEMENT = compile_form(r"(i|we|it|its|they|he|she|my|the|this|there|because|as|since|when) ")
ABOUT_SHOP = _words(
    r"policy|do you (sell|ship|offer|take|accept|deliver|have)|your|how (much|long)"
)

EXCHANGE = _words(
    r"(?<!not want to )(?<!not )(?<!not want an )exchang\w+|swap|trade|replace\w*"
    r"|(for|need|want) (an? |the )?(different|another|bigger|smaller|larger|new one)"
    r"|(get|have|send me) (?!(\S+ ){0,2}(refund|money|credit))(\S+ ){1,4}instead"
)
GOES_BACK = _words(
    rf"return\w*|refund\w*|back|money|{EXCHANGE.pattern}|{FAULT.pattern}|{OWN_ORDER.pattern}"
    r"|chang\w+|wrong|instead|not|no longer|too \w+|received|arrived|came|got|sent|pick\w*"
)
DEFAULT_ADDRESS = _words(r"default|saved|account|profile|future|on file|from now on")
ALL_ORDERS = _words(
    r"orders|purchases|history|everything i|what (have|did) i (order|ordered|buy|bought)"
)
WATCH = _words(
    rf"((tell|notify|alert|email|ping|message|inform|text|remind) me|let me know|notified){_gap(1)}"
    rf"(when|once|as soon as|if(?=.* (back|again))){_gap(8)}"
    r"(back|in stock|restock\w*|available|have more)"
)
THANKS = _words(r"(?<!no )(thanks|thank you)|thankyou|cheers|appreciated?")
HELP = _words(
    r"help|assist\w*|can you do|do you do|who are you|this work|question|problem|bot|robot"
    r"|are you (a|human|real)"
)
GREETING = _words(
    r"h+i+e?|he+y+a?|hel+o+|hlo|hiya|hai|howdy|yo|greetings|morning|afternoon|evening|^good day"
    r"|name is|how are you|there"
)

_IN_PASSING = _words(rf"(on|for|of|in|to|from) ((my|the|this|that) )?{_ORDER}( #)?")
_WHOLE_ORDER = _words(rf"{_ORDER}s?|everything")


def names_an_order(tidied: str) -> bool:
    """As "cancel the order" does, but not "cancel it" or "cancel the change to my order"."""
    return bool(_WHOLE_ORDER.search(_IN_PASSING.sub("", tidied)))


# What the classifier sees besides single words: each stands for many ways of saying one thing.
SIGNS = [
    *EXPLICIT.values(),
    *NEEDED.values(),
    SUPPOSING,
    ACCOUNT,
    OWN_ORDER,
    ABOUT_SHOP,
    REFERENCE,
    WATCH,
    _words(r"#"),
    _words(r"cancel\w*"),
    _words(r"address|destination"),
    _words(r"(a|want|to) refund|money back|returning|a return"),
    _words(r"(my|the) (refund|return)(?! policy)|refunded|returned"),
    _words(r"cart|basket|website|site|account|credits?|code|search\w*|stock"),
    _words(r"(to|can i|do i|should i|i can) (\w+ )?(buy|purchase|order|place)|buying"),
    FAULT,
    _words(r"(?<!not )(?<!never )(got|received) (my|the|an?|it|them)(?! (e ?mail|message|notif))"),
    CONTACT,
    _words(r"(delivery|shipping|arrival) (time|date|window)"),
    _words(r"clean\w*|wash\w*|tips?|removing"),
    _words(
        rf"(not|never){_gap(2)}(received?|arrived?|delivered|come|came|gotten|here|showed"
        r"|dispatched)|late|delay\w*|waiting"
    ),
    _words(r"(?<!not )(?<!never )(received|arrived|came|delivered)"),
    _words(rf"(not|before){_gap(3)}(ship|ships|shipped|sent|send|dispatch\w*)"),
    _words(r"e ?mail|confirmation|notification|receipt"),
    _words(r"price|cost|how much|cheap\w*|expensive"),
]
