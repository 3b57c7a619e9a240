"""Limits on a connection, which uvicorn leaves to a proxy that a small server may not have."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from service.http.problems import HeadTooLarge, problem_for

MAX_HEAD = 32 * 1024  # the request line and headers; a browser with 180 seats sends half of that
MAX_UNREAD = 80 * 1024 * 1024  # taken in and dropped after a refusal, so that its sender gets to read it
HEAD_SECONDS, SEND_SECONDS = 10, 60


class BoundedProtocol(HttpToolsProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._head = self._unread = 0
        self._refused = False
        self._awaiting: asyncio.TimerHandle | None = None
        self._sending: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_a_request()

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self._awaiting, self._sending)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """In pieces, so that the parser never holds more than MAX_HEAD bytes that are not a body."""
        while data and not (self._refused or self.transport.is_closing()):
            room = MAX_HEAD - self._head
            piece, data = data[:room], data[room:]
            self._head += len(piece)
            super().data_received(piece)
            if self._head >= MAX_HEAD:
                self._refuse()
        self._drop(len(data))

    def on_headers_complete(self) -> None:
        self._head = 0
        _cancel(self._awaiting)
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head = 0
        if self.cycle.response_complete:
            self._drop(len(body))
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head = self._unread = 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete:
            self._await_a_request()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_sending(float("inf"))

    def resume_writing(self) -> None:
        _cancel(self._sending)
        super().resume_writing()

    def _await_a_request(self) -> None:
        _cancel(self._awaiting)
        self._awaiting = self.loop.call_later(HEAD_SECONDS, self.transport.close)

    def _watch_sending(self, unsent_before: float) -> None:
        if (unsent := self.transport.get_write_buffer_size()) < unsent_before:
            self._sending = self.loop.call_later(SEND_SECONDS, self._watch_sending, unsent)
        else:
            self.transport.abort()

    def _drop(self, size: int) -> None:
        self._unread += size
        if self._unread > MAX_UNREAD:
            self.transport.close()

    def _refuse(self) -> None:
        self._refused = True
        if self.transport.is_closing() or (self.cycle and not self.cycle.response_complete):
            self.transport.close()
            return
        answer = problem_for(
            HeadTooLarge("The address and headers may be at most %(most)s bytes.", most=format(MAX_HEAD, ","))
        )
        headers = b"".join(b"%b: %b\r\n" % each for each in (*answer.raw_headers, (b"connection", b"close")))
        self.transport.write(STATUS_LINE[answer.status_code] + headers + b"\r\n" + answer.body)
        self.transport.write_eof()


def _cancel(*timers: asyncio.TimerHandle | None) -> None:
    for timer in filter(None, timers):
        timer.cancel()
