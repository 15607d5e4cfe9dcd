"""A pygls server that answers with five fixed items: the floor that the protocol sets."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("bare", "1")


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def completion(params: types.CompletionParams) -> types.CompletionList:
    here = types.Range(params.position, params.position)
    items = [types.CompletionItem(word, text_edit=types.TextEdit(here, word)) for word in "abcde"]
    return types.CompletionList(is_incomplete=True, items=items)


server.start_io()
