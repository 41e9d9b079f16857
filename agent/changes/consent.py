"""When typed words answer an offer.

A yes confirms only as the account's very next event after one offer was delivered. On delivery the
offer is marked with the id of the account's last event, and the yes must be the event after that
one. So anything in between ends it, whatever became of it and whichever process took it.
"""

from agent import choosing
from agent.changes import confirming
from agent.changes.assessing import summary
from agent.changes.proposing import offered_by, shown, withdraw
from agent.messages import Audience, Reply
from agent.results import CLOSED
from agent.turn import Turn
from agent.understanding.assent import Stance, lexicon
from db import catalogue, outbox, proposals, turns
from db.database import Connection
from db.proposals import Proposal, State

AFTER = "delivered_after"


def bears_on_a_yes(reply: Reply) -> bool:
    """An offer does, and so does whatever comes unasked, such as a question from staff."""
    return reply.to == Audience.USER and bool(offered_by(reply.buttons) or not reply.event)


async def delivered(conn: Connection, reply: Reply) -> None:
    """Note the arrival of a reply that bears on a yes."""
    if not (id := offered_by(reply.buttons)):
        return await interrupt(conn, reply.address)
    proposal, last = await proposals.get(conn, id), await turns.last_of(conn, reply.address)
    # If the customer has written since asking, the offer may have been overtaken.
    if proposal and proposal.state == State.WAITING and reply.event in (0, last):
        await proposals.move(conn, proposal, State.WAITING, proposal.at, **{AFTER: last})


async def interrupt(conn: Connection, account: str) -> None:
    """Something that is no recorded event has come between an offer and any yes."""
    for proposal in await proposals.waiting_for(conn, account):
        await proposals.move(conn, proposal, State.WAITING, proposal.at, **{AFTER: None})


async def answer_typed(turn: Turn) -> bool:
    """Take the message as an answer to the live offers. False if it has more to be read."""
    async with turn.office.db.read() as conn:
        waiting = await proposals.waiting_for(conn, turn.account.id)
        live = [proposal for proposal in waiting if proposal.expires_at > turn.now]
        said = {proposal.id: await _stance(conn, turn, proposal) for proposal in live}
        agreed = Stance.YES in said.values() and await _just_offered(conn, turn, live)
    if agreed and said[agreed.id] is Stance.YES:
        await confirming.confirm(turn, agreed.id)
        return True
    if refused := [p for p in live if said[p.id] in (Stance.NO, Stance.CORRECTION)]:
        await withdraw(turn, refused)
        if Stance.NO in said.values():
            turn.say(confirming.DROPPED)
            return True
        turn.say(" ".join(f"I've dropped my offer to {summary(p)}." for p in refused))
    elif {Stance.YES, Stance.UNSURE} & set(said.values()):
        _show_again(turn, live)
        return True
    return False


def _show_again(turn: Turn, live: list[Proposal]) -> None:
    if turn.incoming.channel and not any(turn.allows(proposal.tool) for proposal in live):
        return turn.show(CLOSED)
    turn.private = True
    how = "answer yes here or press Confirm" if len(live) == 1 else "use the buttons"
    turn.say(f"To be sure what you mean, please {how}.")
    turn.show(*map(shown, live))


async def _just_offered(conn: Connection, turn: Turn, live: list[Proposal]) -> Proposal | None:
    """The one offer that this message can be a yes to."""
    incoming, account = turn.incoming, turn.account.id
    before = await turns.last_of(conn, account, before=turn.event)
    offers = [proposal for proposal in live if proposal.details.get(AFTER) == before]
    if len(offers) != 1 or turn.notes.asked or incoming.attachments or incoming.secondhand:
        return None
    # Offers are shown in private, so what is said in public answers something else.
    if incoming.public or incoming.channel not in ("", offers[0].channel):
        return None
    # A message that is not struck off yet may have been read.
    return None if await outbox.in_lane(conn, account) else offers[0]


async def _stance(conn: Connection, turn: Turn, proposal: Proposal) -> Stance:
    text, given = turn.incoming.text, proposal.arguments
    moves = [move for move in ("add", "remove") if given.get(move)]
    deeds = [proposal.tool, *(["swap"] if len(moves) == 2 else moves)]
    stance = lexicon().stance(text, deeds, proposal.order_key, proposal.effect)
    skus = given.get("add") or given.get("new_items")
    if stance is Stance.OTHER and skus and proposal.order_key and not lexicon().holds("asks", text):
        # Another option, as in "blue please", corrects the one on offer.
        siblings = (await catalogue.by_skus(conn, skus)).values()
        offered = {value for _, v in siblings if v.sku in skus for value in v.options.values()}
        others = {value for _, v in siblings for value in v.options.values()} - offered
        if choosing.best(text, list(others)) and not lexicon().holds("more", text):
            return Stance.CORRECTION
    return stance
