"""Runs the operations in `operations/`: tokens, throttling, paging and errors inside HTTP 200."""

import asyncio
import math
import re
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import httpx

from db.stores.store import Refused, ReplyLost, StoreError
from db.stores.values import Node
from db.stores.web import Web

VERSION = "2026-10"
ADVICE = "Check that SHOPIFY_STORE is the shop's myshopify.com address."
RENEW_EARLY = 300  # seconds
CUSTOMER_DATA = {"email", "shippingAddress"}


@dataclass(frozen=True)
class Credentials:
    """An older app's lasting token, or a Dev Dashboard app's id and secret."""

    token: str = field(default="", repr=False)
    client_id: str = ""
    client_secret: str = field(default="", repr=False)


@cache
def documents() -> dict[str, str]:
    """Each operation by name, with the fragments that it uses."""
    text = "\n".join(path.read_text() for path in Path(__file__).parent.glob("*/*.graphql"))
    found = list(re.finditer(r"^(query|mutation|fragment) (\w+).*?^}", text, re.M | re.S))
    definitions = {match[2]: match[0] for match in found}

    def needed(name: str) -> set[str]:
        return {name}.union(*map(needed, re.findall(r"\.\.\.(\w+)", definitions[name])))

    return {
        match[2]: "\n".join(definitions[n] for n in [match[2], *needed(match[2]) - {match[2]}])
        for match in found
        if match[1] != "fragment"
    }


class Api:
    def __init__(self, url: str, credentials: Credentials) -> None:
        self.web = Web("Shopify", ADVICE)
        self._url, self._credentials = url, credentials
        self._token, self._renew_at = "", 0.0
        self._renewing = asyncio.Lock()
        self._page_sizes: dict[str, int] = {}  # of operations that have proved too costly

    async def run(self, operation: str, *, changes: bool = False, **variables: Any) -> Node:
        waits = 0
        while True:
            if operation in self._page_sizes:
                variables["first"] = min(variables["first"], self._page_sizes[operation])
            body = await self._post(operation, variables, changes)
            errors = body.get("errors")
            if not errors and isinstance(body.get("data"), dict):
                return dict(body["data"])
            error = errors[0] if errors and isinstance(errors, list) else errors
            if not isinstance(error, dict) or "message" not in error:
                error = {"message": error or f"its reply holds no data. {ADVICE}"}
            code = (error.get("extensions") or {}).get("code")
            if code == "THROTTLED":
                waits += 1
                await self.web.wait(_refill_seconds(body), waits, changes)
            elif code == "MAX_COST_EXCEEDED" and variables.get("first", 1) > 1:
                self._page_sizes[operation] = variables["first"] // 2
            else:
                raise _failure(error, code, changes)

    async def mutate(self, operation: str, **variables: Any) -> Node:
        result: Node | None = (await self.run(operation, changes=True, **variables)).get("result")
        if not result:
            raise ReplyLost("Shopify's reply does not say how the change ended.")
        refuse(result["userErrors"])
        return result

    async def rest(self, first_page: Node | None, operation: str, owner: str) -> list[Node]:
        """Every node of a nested connection. `operation` reads a page of it, and nothing else."""
        page = first_page or connection(await self.run(operation, id=owner))
        nodes = list(page["nodes"])
        while page["pageInfo"]["hasNextPage"]:
            after = page["pageInfo"]["endCursor"]
            page = connection(await self.run(operation, id=owner, after=after))
            nodes += page["nodes"]
        return nodes

    async def _post(self, operation: str, variables: Node, changes: bool) -> Node:
        token = ""
        for _ in range(2):  # a token can be revoked before it expires
            token = await self._access_token(refused=token)
            response = await self.web.request(
                "POST",
                f"{self._url}/admin/api/{VERSION}/graphql.json",
                changes=changes,
                headers={"X-Shopify-Access-Token": token},
                json={
                    "query": documents()[operation],
                    "operationName": operation,
                    "variables": variables,
                },
            )
            if response.status_code != 401:
                return self._body(response, changes)
        raise StoreError(
            "Shopify refuses the access token. Check SHOPIFY_ACCESS_TOKEN, or SHOPIFY_CLIENT_ID "
            "and SHOPIFY_CLIENT_SECRET, and that the app is still installed."
        )

    def _body(self, response: httpx.Response, changes: bool) -> Node:
        body = self.web.json(response, changes=changes)
        if response.is_success and isinstance(body, dict):
            return body
        if response.status_code in (402, 423):
            raise StoreError("Shopify has frozen or locked the shop. Its admin page says why.")
        failure = ReplyLost if changes and response.is_success else StoreError
        raise failure(f"Shopify's reply is of no use (HTTP {response.status_code}). {ADVICE}")

    async def _access_token(self, refused: str) -> str:
        if not self._credentials.client_secret:
            return self._credentials.token
        async with self._renewing:
            if self._token == refused or time.monotonic() >= self._renew_at:
                await self._renew()
            return self._token

    async def _renew(self) -> None:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._credentials.client_id,
            "client_secret": self._credentials.client_secret,
        }
        response = await self.web.request(
            "POST", f"{self._url}/admin/oauth/access_token", data=form
        )
        if "shop_not_permitted" in response.text:
            raise StoreError(
                "Shopify says that the app and the shop are in different organisations. Create "
                "the app in the Dev Dashboard of the organisation that owns the shop."
            )
        if response.status_code in (400, 401, 403):
            raise StoreError(
                "Shopify refuses SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET. Copy them again "
                "from the app's settings in the Dev Dashboard, and install the app in the shop."
            )
        grant = self._body(response, changes=False)
        if not grant.get("access_token"):
            raise StoreError(f"Shopify's reply holds no access token. {ADVICE}")
        self._token = grant["access_token"]
        self._renew_at = time.monotonic() + grant.get("expires_in", math.inf) - RENEW_EARLY


def refuse(user_errors: list[Node]) -> None:
    if user_errors:
        raise Refused("Shopify says: " + " ".join(error["message"] for error in user_errors))


def connection(data: Node | None) -> Node:
    while data and "pageInfo" not in data:
        (data,) = data.values()
    if not data:
        raise StoreError("A record was deleted from Shopify while it was being read. Try again.")
    return data


def _refill_seconds(body: Node) -> float:
    try:
        cost = body["extensions"]["cost"]
        bucket = cost["throttleStatus"]
        short = cost["requestedQueryCost"] - bucket["currentlyAvailable"]
        return float(max(short, 1) / bucket["restoreRate"])
    except KeyError:
        return 1


def _failure(error: Node, code: str | None, changes: bool) -> StoreError:
    if code != "ACCESS_DENIED":
        return (ReplyLost if changes else StoreError)(f"Shopify failed: {error['message']}")
    # It denies single fields, or whole orders with a link to its page on the subject.
    if CUSTOMER_DATA.intersection(error.get("path", ())) or "protected-customer-data" in str(error):
        return StoreError(
            "Shopify hides customers' emails and addresses from this app, so no order can be "
            "matched to its customer. Give the app access to protected customer data (name, "
            "email, phone and address)."
        )
    return Refused(f"Shopify says: {error['message']} Add that scope to the app, and release it.")
