"""A loopback proxy that makes a local HTTP server seem far away."""

import asyncio
import contextlib
import multiprocessing
import socket
from ctypes import c_double, c_long
from functools import partial
from typing import Self
from urllib.parse import urlsplit

from harness.process import HOST

_BUFFER_BYTES = 1 << 18


class SlowLink:
    """Holds each request back by `delay_seconds`, and counts them.

    It is a process of its own, so that the benchmark's interpreter lock adds no delay.
    """

    def __init__(self, endpoint: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.delay_seconds = context.RawValue(c_double, 0)
        self.requests = context.RawValue(c_long, 0)
        self._listener = socket.create_server((HOST, 0), backlog=1024)
        self.endpoint = f"http://{HOST}:{self._listener.getsockname()[1]}"
        self._process = context.Process(
            target=_serve,
            args=(self._listener, urlsplit(endpoint).port, self.delay_seconds, self.requests),
            daemon=True,
        )

    def __enter__(self) -> Self:
        self._process.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.join()
        self._listener.close()


def _serve(listener: socket.socket, port: int, delay_seconds: c_double, requests: c_long) -> None:
    async def serve() -> None:
        relay = partial(_relay, port, delay_seconds, requests)
        server = await asyncio.start_server(relay, sock=listener, backlog=1024)
        await server.serve_forever()

    asyncio.run(serve())


async def _relay(
    port: int,
    delay_seconds: c_double,
    requests: c_long,
    from_client: asyncio.StreamReader,
    to_client: asyncio.StreamWriter,
) -> None:
    # asyncio skips this for a socket that it did not make, and replies would stall for 40 ms.
    to_client.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    from_server, to_server = await asyncio.open_connection(HOST, port)
    # HTTP/1.1 takes turns, so the first bytes after a reply begin a request.
    replied = True

    async def forward_requests() -> None:
        nonlocal replied
        with contextlib.closing(to_server), contextlib.suppress(ConnectionError):
            while data := await from_client.read(_BUFFER_BYTES):
                if replied:
                    replied = False
                    requests.value += 1
                    await asyncio.sleep(delay_seconds.value)
                to_server.write(data)
                await to_server.drain()

    async def forward_replies() -> None:
        nonlocal replied
        with contextlib.closing(to_client), contextlib.suppress(ConnectionError):
            while data := await from_server.read(_BUFFER_BYTES):
                replied = True
                to_client.write(data)
                await to_client.drain()

    await asyncio.gather(forward_requests(), forward_replies())
