"""A relay on loopback in front of Postgres. It adds the TLS that the embedded server lacks, and faults on request."""

import asyncio
import contextlib
import threading

from psycopg.conninfo import conninfo_to_dict, make_conninfo

_SSL_REQUEST_BYTES = 8


class Relay:
    def __init__(self, database_url, tls=None):
        self._target = conninfo_to_dict(database_url)
        self._tls = tls
        self.refuses = False  # new connections are closed at once
        self.hangs = False  # sockets stay open, and nothing passes
        self.cuts_after = None  # picks out what a client sends: the server gets it, but the client loses its connection
        self.connections = 0
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = make_conninfo(database_url, host="127.0.0.1", port=self.port)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def close(self):
        asyncio.run_coroutine_threadsafe(self._drop_all(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _drop_all(self):
        self._server.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _serve(self, reader, writer):
        self.connections += 1
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError, asyncio.CancelledError):
            if self.refuses:
                return
            if self._tls:
                await reader.readexactly(_SSL_REQUEST_BYTES)
                writer.write(b"S")
                await writer.start_tls(self._tls)
            server_reader, server_writer = await self._open_target()
            await asyncio.gather(self._copy(reader, server_writer, writer), self._copy(server_reader, writer))

    def _open_target(self):
        host, port = self._target["host"], self._target.get("port", 5432)
        if host.startswith("/"):
            return asyncio.open_unix_connection(f"{host}/.s.PGSQL.{port}")
        return asyncio.open_connection(host, port)

    async def _copy(self, reader, writer, client=None):
        with contextlib.closing(writer):
            while data := await reader.read(65536):
                while self.hangs:
                    await asyncio.sleep(0.02)
                if client and self.cuts_after and self.cuts_after(data):
                    client.close()
                writer.write(data)
                await writer.drain()
