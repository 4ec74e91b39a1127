"""Messages over a private socket between two of coxtui's own processes. No client's bytes reach it."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator
from contextlib import suppress

_SIZE_BYTES = 4


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def over(cls, end: socket.socket) -> Link:
        return cls(*await asyncio.open_unix_connection(sock=end))

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        if not self._writer.is_closing():
            self._writer.write(len(data).to_bytes(_SIZE_BYTES) + data)

    async def taken(self) -> None:
        """Waits until the other end has room."""
        with suppress(ConnectionError):
            await self._writer.drain()

    async def messages(self) -> AsyncIterator[object]:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                size = int.from_bytes(await self._reader.readexactly(_SIZE_BYTES))
                yield pickle.loads(await self._reader.readexactly(size))

    def close(self) -> None:
        self._writer.transport.abort()
