"""Starts the server on stdio, and ends its process."""

import logging
import os
import sys
from typing import NoReturn

from onword_server.lsp import handlers
from onword_server.lsp.server import Server
from onword_server.lsp.transport import Transport


def serve(model: str) -> NoReturn:
    logging.basicConfig(format="onword: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)  # it quotes messages, and so the user's text
    # An import in a thread cannot give way to keys, so it is made to, often.
    sys.setswitchinterval(0.0001)
    server = Server(model)
    handlers.register(server)
    features = server.protocol.fm.features
    transport = Transport({method: features[method] for method in handlers.OF_EVERY_KEY}, server.protocol.fm.converter)
    code = transport.run(server.protocol, server.foreground)
    server.close_all()
    os._exit(code)  # a thread that is importing a runtime would hold up a normal exit
