"""Calls WooCommerce's REST API: proving who we are, paging, and naming its errors."""

import base64
import hmac
import logging
import secrets
import time
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from db.stores.store import Refused, StoreError
from db.stores.values import Node
from db.stores.web import Web

ADVICE = (
    "Check that WOOCOMMERCE_URL is the shop's own address, that Settings > Permalinks is not "
    "Plain, and that no firewall or maintenance page covers /wp-json/."
)
KEYS = "WooCommerce > Settings > Advanced > REST API"
PAGE = 100

# httpx logs each address that it calls, and a signed one holds the key.
logging.getLogger("httpx").addFilter(lambda record: "consumer_key" not in record.getMessage())


class Absent(Refused):
    """There is no such record, or with `route`, no such part of the API."""

    def __init__(self, route: bool) -> None:
        missing = f"WooCommerce's API is not there, or sent a web page in place of JSON. {ADVICE}"
        super().__init__(missing if route else "WooCommerce no longer has that record.")
        self.route = route


@dataclass
class Keys(httpx.Auth):
    """Basic auth, or if the host drops that header, a signature: no address holds the secret."""

    key: str = field(repr=False)
    secret: str = field(repr=False)
    in_address: bool = False

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if not self.in_address:
            yield from httpx.BasicAuth(self.key, self.secret).auth_flow(request)
            return
        request.url = request.url.copy_merge_params(self._oauth(request))
        yield request

    def _oauth(self, request: httpx.Request) -> dict[str, str]:
        added = {
            "oauth_consumer_key": self.key,
            "oauth_nonce": secrets.token_hex(16),
            "oauth_signature_method": "HMAC-SHA256",
            "oauth_timestamp": str(int(time.time())),
        }
        query = urlencode(sorted((dict(request.url.params) | added).items()), quote_via=quote)
        parts = (request.method, str(request.url.copy_with(query=None)), query)
        signed = "&".join(quote(part, safe="") for part in parts)
        signature = hmac.digest(f"{self.secret}&".encode(), signed.encode(), "sha256")
        return added | {"oauth_signature": base64.b64encode(signature).decode()}


class Api:
    def __init__(self, url: str, keys: Keys) -> None:
        self.web = Web("WooCommerce", ADVICE)
        self._url, self._keys = url, keys
        self._proved = False  # the way that we send the keys has worked
        self._no_route: set[str] = set()

    async def get(self, path: str, **params: Any) -> Any:
        return (await self._call("GET", path, params=params))[0]

    async def write(self, method: str, path: str, body: Node) -> Any:
        return (await self._call(method, path, json=body))[0]

    async def page(self, path: str, page: int, **params: Any) -> tuple[list[Node], int, bool]:
        """A page of a list, the list's length, and whether more follows."""
        params = {"page": page, "per_page": PAGE, "orderby": "id", "order": "asc"} | params
        nodes, headers = await self._call("GET", path, params=params)
        if not isinstance(nodes, list) or "X-WP-Total" not in headers:
            raise StoreError(f"WooCommerce's list of {path} is not in its usual form. {ADVICE}")
        total = int(headers["X-WP-Total"])
        return nodes, total, page < int(headers.get("X-WP-TotalPages", -(-total // PAGE)))

    async def every(self, path: str, **params: Any) -> list[Node]:
        found, page, more = [], 0, True
        while more:
            page += 1
            nodes, _, more = await self.page(path, page, **params)
            found += nodes
        return found

    async def optional(self, route: str, *ids: int) -> list[Node]:
        """A list from a part of the API that only some shops have."""
        if route not in self._no_route:
            try:
                found = await self.get(route.format(*ids))
                return found if isinstance(found, list) else []
            except Refused as error:
                if isinstance(error, Absent) and error.route:
                    self._no_route.add(route)
        return []

    async def _call(self, method: str, path: str, **options: Any) -> tuple[Any, httpx.Headers]:
        changes = method != "GET"
        url = f"{self._url}/wp-json{path if path.startswith('/') else f'/wc/v3/{path}'}"
        for in_address in [self._keys.in_address] if self._proved else [False, True]:
            keys = Keys(self._keys.key, self._keys.secret, in_address)
            response = await self.web.request(method, url, changes=changes, auth=keys, **options)
            if response.status_code != 401:
                break
        if response.status_code == 404 and "json" not in response.headers.get("Content-Type", ""):
            raise Absent(route=True)
        body = self.web.json(response, changes=changes)
        if not response.is_success:
            raise self._failure(response.status_code, body, changes)
        self._keys, self._proved = keys, True
        return body, response.headers

    def _failure(self, status: int, body: Any, changes: bool) -> StoreError:
        error = body if isinstance(body, dict) else {}
        if status == 404:
            return Absent(route=error.get("code") in (None, "rest_no_route"))
        if status == 401 and not changes:
            return StoreError(
                "WooCommerce refuses WOOCOMMERCE_KEY and WOOCOMMERCE_SECRET. Make a new key with "
                f"Read/Write permission under {KEYS}. If the key is right, check this machine's "
                "clock, and that WOOCOMMERCE_URL is the Site Address under Settings > General."
            )
        if status in (401, 403):
            return Refused(
                f"The WooCommerce key may not {'change orders' if changes else 'read that'}. Under "
                f"{KEYS}, give it Read/Write permission and a user who manages the shop."
            )
        said = str(error.get("message", f"HTTP {status}"))
        for secret in (self._keys.key, self._keys.secret):
            said = said.replace(secret, "…")
        return Refused(f"WooCommerce says: {said[:300]}")
