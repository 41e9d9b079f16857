"""Makes a change that has been agreed, and tells those who need to know."""

import logging
from dataclasses import replace
from datetime import timedelta

from agent.changes import live, tasks
from agent.changes.assessing import SENDS_BACK, summary
from agent.changes.by_hand import Plan
from agent.changes.change import Change, Outcome
from agent.desk import handoff
from agent.messages import Button
from agent.office import Office
from agent.tools import box
from agent.tools.tool import Tool
from db import accounts, catalogue, orders, proposals, watches
from db.database import Connection
from db.money import show
from db.proposals import Proposal, State
from db.records import Address, Order

log = logging.getLogger(__name__)

ABANDONED_AFTER = timedelta(minutes=2)


async def move(
    conn: Connection,
    office: Office,
    proposal: Proposal,
    state: State,
    actor: str,
    **details: object,
) -> Proposal:
    """Move a proposal on, with its row in the audit trail."""
    await proposals.log(
        conn,
        office.clock(),
        actor,
        f"{proposal.tool} {state}",
        order_key=proposal.order_key,
        email=proposal.email,
        proposal=proposal.id,
        detail=proposal.effect,
    )
    return await proposals.move(conn, proposal, state, office.clock(), **details)


async def tell(
    conn: Connection,
    office: Office,
    proposal: Proposal,
    text: str,
    buttons: tuple[Button, ...] = (),
) -> None:
    """Tell the account that asked, unless it has been unlinked since."""
    account = await accounts.get(conn, proposal.account)
    if proposal.account and proposal.email in ("", account.email):
        await office.post(conn, office.to_user(account.id, text, buttons=buttons))


async def begin(
    conn: Connection, office: Office, proposal: Proposal, change: Change, actor: str, approved: bool
) -> Proposal:
    """Take a confirmed change as far as one transaction can. If it comes back as `applying`,
    `carry_out` must follow the commit."""
    before = await orders.get(conn, proposal.order_key) if proposal.order_key else None
    outside = bool(before and before.source.live) or bool(_performer(office, proposal))
    at_once = proposal.tool in SENDS_BACK and not outside
    if before and (outside or change.by_hand):  # a store may yet leave it to staff
        plan = Plan.of(before, change).model_dump(mode="json")
        proposal = replace(proposal, details=proposal.details | {"plan": plan})
    if change.by_hand or (change.for_staff and not approved and not at_once):
        return await refer(conn, office, proposal, change.for_staff, actor, by_hand=change.by_hand)
    if outside:
        return await move(conn, office, proposal, State.APPLYING, actor)

    if before and change.after:
        await orders.save_change(conn, before, change.after)
        await catalogue.move_stock(conn, change.stock)
    elif proposal.tool == "watch_stock":
        await watches.add(conn, proposal.account, proposal.arguments["sku"])
    else:
        address = Address(**proposal.arguments["address"])
        await orders.save_default_address(conn, proposal.email, address)

    follow_up = "" if office.policy.staff_channel else f" {office.write_to}"
    if at_once and before and change.after:
        lines = [len(before.returns), len(change.after.returns)]
        recorded = {"lines": lines}
        proposal = await move(conn, office, proposal, State.WITH_STAFF, actor, recorded=recorded)
        told = f"{change.done}\nThe shop still has to approve it.{follow_up}"
        card = tasks.request_card(office, proposal, change.for_staff)
    else:
        proposal = await move(conn, office, proposal, State.DONE, actor)
        card = tasks.balance_card(office, proposal, change.after) if change.amount else None
        told = change.done + (follow_up if change.amount else "")
    await tell(conn, office, proposal, told)
    await office.post(conn, card)
    _log_unheard(office, change.after if change.amount else None)
    return proposal


def _log_unheard(office: Office, order: Order | None) -> None:
    if order and order.balance and not office.policy.staff_channel:
        money = show(abs(order.balance), order.currency)
        log.warning(
            "Order %s has %s to %s, and no staff channel is set. `shopclerk report` lists these.",
            order.number,
            money,
            "collect" if order.balance > 0 else "refund",
        )


async def refer(
    conn: Connection, office: Office, proposal: Proposal, why: str, actor: str, *, by_hand: bool
) -> Proposal:
    """Hand a request to staff. The customer hears that they have it only once they do."""
    what, account = summary(proposal), proposal.account
    if not office.policy.staff_channel:
        told = f"I can't {what} myself, and I have no way to reach staff. {office.write_to}"
        await office.post(conn, office.to_user(account, f"{told} Nothing has changed."))
        return await move(conn, office, proposal, State.FAILED, actor)
    proposal = await move(conn, office, proposal, State.WITH_STAFF, actor, by_hand=by_hand)
    sent = (
        f"Staff have your request to {what}. Nothing has changed yet: I'll tell you their answer."
    )
    stuck = f"I haven't reached staff yet with your request to {what}, and I'll keep trying."
    card = tasks.request_card(office, proposal, why)
    assert card
    then, otherwise = office.to_user(account, sent), office.to_user(account, stuck)
    await office.post(conn, replace(card, then=(then,), otherwise=(otherwise,)))
    return proposal


def _performer(office: Office, proposal: Proposal) -> Tool | None:
    tool = box.toolbox(office.policy.profile(proposal.channel)).get(proposal.tool)
    return tool if tool and tool.perform else None


async def carry_out(office: Office, proposal: Proposal) -> None:
    """Make a change in a store or through the owner's tool, once."""
    if proposal.state != State.APPLYING:
        return
    tool = _performer(office, proposal)
    perform = tool.perform if tool and tool.perform else live.apply
    await conclude(office, proposal, await perform(office, proposal))


async def conclude(office: Office, proposal: Proposal, outcome: Outcome) -> None:
    async with office.db.write() as conn:
        current = await proposals.get(conn, proposal.id)
        if not current or current.state != State.APPLYING:
            return
        if outcome.state == State.WITH_STAFF:
            await refer(conn, office, current, outcome.staff, "shopclerk", by_hand=True)
            return
        current = await move(conn, office, current, outcome.state, "shopclerk")
        await tell(conn, office, current, outcome.told)
        if outcome.state == State.UNKNOWN:
            await handoff.escalate(
                conn, office, current.account, f"{outcome.staff}\n{current.effect}", current.email
            )
        elif outcome.state == State.DONE and current.order_key:
            order = await orders.get(conn, current.order_key)
            await office.post(conn, tasks.card(office, current, order))
            _log_unheard(office, order)


async def finish_interrupted(office: Office) -> None:
    """A job: settle the changes that a crash left half made. None is sent again blindly."""
    async with office.db.read() as conn:
        left = await proposals.in_state(conn, State.APPLYING, office.clock() - ABANDONED_AFTER)
    for proposal in left:
        outcome: Outcome | None = Outcome(
            State.UNKNOWN,
            f"I was interrupted, and can't tell whether this went through: {summary(proposal)}.",
            "The bot was interrupted during this change. Check whether it was made.",
        )
        if proposal.order_key:
            outcome = await live.recover(office, proposal)
        if outcome:
            await conclude(office, proposal, outcome)
