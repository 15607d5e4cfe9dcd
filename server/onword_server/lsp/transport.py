"""Carries messages between stdio and pygls.

pygls's own loop hops threads three times for each message, cannot see a cancellation that is already
waiting, and leaves malformed requests unanswered. Its dispatch takes as long as a prediction, so the messages that
come with every key go straight to their handlers.
"""

import json
import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.protocol import LanguageServerProtocol

from onword.errors import describe

log = logging.getLogger("onword")
_CONTENT_LENGTH = re.compile(rb"content-length: *(\d{1,10})", re.I)


class Transport:
    """Takes over the process's real stdout, so that a stray print lands on stderr."""

    def __init__(self, direct: Mapping[str, Callable[[Any], Any]], converter: Converter) -> None:
        """`direct` has the handlers that bypass pygls. They take its parameter classes, and return plain JSON."""
        self._direct, self._converter = direct, converter
        self._initialized = False
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._writing = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._writing:
            try:
                self._output.write(data)
                self._output.flush()
            except OSError:
                os._exit(1)  # the editor is gone

    def close(self) -> None:
        """The process ends next, and the pipe with it."""

    def run(self, protocol: LanguageServerProtocol, guard: Callable[[], AbstractContextManager[None]]) -> int:
        """Handle messages until `exit` or the end of input, each batch under `guard`. Returns the exit code."""
        protocol.set_writer(self)
        shut_down = False
        for bodies in _batches():
            with guard():
                messages = [message for body in bodies if (message := self._parse(body))]
                cancelled = [m["params"].get("id") for m in messages if _is_cancellation(m)]
                for message in messages:
                    method = message.get("method")
                    if method == types.EXIT:
                        return 0 if shut_down else 1
                    if shut_down:
                        self._refuse(message, types.ErrorCodes.InvalidRequest, "The server has shut down.")
                    elif method and "id" in message and message["id"] in cancelled:
                        self._refuse(message, types.LSPErrorCodes.RequestCancelled, "Cancelled.")
                    elif method != types.CANCEL_REQUEST:
                        shut_down = self._handle(protocol, message) and method == types.SHUTDOWN
        return 0 if shut_down else 1

    def _parse(self, body: bytes) -> dict[str, Any] | None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._error(None, types.ErrorCodes.ParseError, "The message is not JSON.")
            return None
        if isinstance(message, dict) and message.get("jsonrpc") == "2.0" and _is_call_or_answer(message):
            return message
        self._error(
            message.get("id") if isinstance(message, dict) else None,
            types.ErrorCodes.InvalidRequest,
            "The message is not JSON-RPC 2.0.",
        )
        return None

    def _handle(self, protocol: LanguageServerProtocol, message: dict[str, Any]) -> bool:
        method = message.get("method", "")
        if method and not self._initialized and method != types.INITIALIZE:
            self._refuse(message, types.ErrorCodes.ServerNotInitialized, "The first request must be initialize.")
            return False
        try:
            if method in self._direct:
                kind: Any = types.METHOD_TO_TYPES[method][2]
                self._call(method, self._converter.structure(message["params"], kind), message)
            else:
                protocol.handle_message(protocol.structure_message(dict(message)))
        except Exception:
            self._refuse(message, types.ErrorCodes.InvalidParams, "The parameters do not fit the method.")
            return False
        self._initialized = True
        return True

    def _call(self, method: str, params: Any, message: dict[str, Any]) -> None:
        try:
            result = self._direct[method](params)
        except Exception as error:
            log.error("%s", describe(error))
            self._refuse(message, types.ErrorCodes.InternalError, describe(error))
        else:
            if "id" in message:
                self._send({"id": message["id"], "result": result})

    def _refuse(self, message: dict[str, Any], code: int, text: str) -> None:
        if "id" in message and "method" in message:
            self._error(message["id"], code, text)

    def _error(self, request: Any, code: int, text: str) -> None:
        self._send({"id": request, "error": {"code": code, "message": text}})

    def _send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))


def _is_call_or_answer(message: dict[str, Any]) -> bool:
    return isinstance(message["method"], str) if "method" in message else "result" in message or "error" in message


def exit_with(editor: int) -> None:
    """End with the editor's process, even if something that it started keeps our input open."""

    def is_alive() -> bool:
        try:
            os.kill(editor, 0)
        except (OSError, OverflowError):
            return False
        return True

    def watch() -> None:
        while is_alive():
            time.sleep(1)
        time.sleep(1)  # for a last save to be remembered
        os._exit(1)

    # On Windows, signal 0 is Ctrl+C. In a container, the editor's process id means nothing.
    if os.name == "posix" and editor > 0 and is_alive():
        threading.Thread(target=watch, daemon=True).start()


def _is_cancellation(message: dict[str, Any]) -> bool:
    return message.get("method") == types.CANCEL_REQUEST and isinstance(message.get("params"), dict)


def _batches() -> Iterator[list[bytes]]:
    """The bodies of the messages that have arrived whole, each time that some have."""
    waiting = bytearray()
    while data := os.read(0, 1 << 16):
        waiting += data
        bodies = []
        while (end := waiting.find(b"\r\n\r\n")) >= 0:
            length = _CONTENT_LENGTH.search(waiting, 0, end)
            stop = end + 4 + (int(length[1]) if length else 0)
            if len(waiting) < stop:
                break
            bodies.append(bytes(waiting[end + 4 : stop]))
            del waiting[:stop]
        if bodies:
            yield bodies
