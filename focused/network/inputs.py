"""Fetches a list of seeds or a topic. The engine cannot, as its settings depend on what they say."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import aiohttp
from scrapy.exceptions import CannotResolveHostError
from yarl import URL

from focused.config import proxies
from focused.config.options import Options, ScrapyOptions
from focused.errors import InputError
from focused.network.resolver import Resolver, load_hosts
from focused.network.session import Names
from focused.network.tls import verifying_context

_LARGEST = 32 * 1024**2
_MOST_REDIRECTS = 5


def fetch_input(settings: Mapping[Any, Any], address: str) -> bytes:
    """In a thread of its own, since the caller's event loop is already running and cannot be awaited."""
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _fetch(settings, URL(address))).result()
    except TimeoutError:
        raise InputError("cannot be fetched: no answer in time", address) from None
    except (aiohttp.ClientError, CannotResolveHostError, OSError, ValueError) as error:
        raise InputError(f"cannot be fetched: {str(error) or type(error).__name__}", address) from None


async def _fetch(settings: Mapping[Any, Any], url: URL) -> bytes:
    options = Options.from_settings(settings)
    proxy = proxies.resolve(options.proxy) if options.proxy else None
    names = Names(Resolver(load_hosts(options.hosts)).resolve)
    session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(resolver=names, ssl=verifying_context(settings)),
        headers={"User-Agent": settings.get("USER_AGENT") or "focused"},
        trust_env=not options.proxy and str(settings.get("HTTPPROXY_ENABLED")).lower() not in ("false", "0"),
    )
    async with session, asyncio.timeout(ScrapyOptions.from_settings(settings).download_timeout):
        for _ in range(_MOST_REDIRECTS + 1):
            async with session.get(url, allow_redirects=False, **_through(proxy, url)) as response:
                if response.status == 200:
                    return await _read(response)
                url = _redirected(response)
    raise ValueError("it redirects for ever")


def _through(proxy: proxies.Proxy | None, url: URL) -> dict[str, Any]:
    if proxy is None:
        return {}
    login = {"Proxy-Authorization": proxy.authorization.decode()} if proxy.authorization else {}
    # Only a tunnel has headers of its own. A plain request is itself addressed to the proxy.
    return {"proxy": proxy.url, "proxy_headers" if url.scheme == "https" else "headers": login}


def _redirected(response: aiohttp.ClientResponse) -> URL:
    """The user named one host, so a redirect may not lead to another, nor from https to http."""
    if not (300 <= response.status < 400 and (location := response.headers.get("Location"))):
        raise ValueError(f"HTTP {response.status}")
    url, target = response.url, response.url.join(URL(location))
    if target.host != url.host or target.scheme not in (url.scheme, "https"):
        raise ValueError(f"it redirects to {target}; give that address if you trust it")
    return target


async def _read(response: aiohttp.ClientResponse) -> bytes:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > _LARGEST:
            raise ValueError(f"it is larger than {_LARGEST // 1024**2} MB")
    return bytes(data)
