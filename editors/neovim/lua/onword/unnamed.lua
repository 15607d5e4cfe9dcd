-- Neovim's client calls every unnamed buffer "file://". Here each gets a URI of its own.
local options = require("onword.options")

local M = {}
local opened = {} -- by buffer: the client that has it, and as what

local function uri(buf)
  return "untitled:" .. buf
end

function M.is_served(buf)
  return vim.api.nvim_buf_get_name(buf) == ""
    and vim.bo[buf].buftype == ""
    and vim.list_contains(options.filetypes(), options.language(buf))
end

--- Bring the server's copy up to date, and return its URI.
function M.sync(client, buf)
  local last, language = opened[buf], options.language(buf)
  local document = { uri = uri(buf), version = vim.b[buf].changedtick }
  local function text()
    return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
  end
  if not last or last.client ~= client or last.language ~= language then
    document.languageId, document.text = language, text()
    client:notify("textDocument/didOpen", { textDocument = document })
  elseif last.version ~= document.version then
    client:notify("textDocument/didChange", { textDocument = document, contentChanges = { { text = text() } } })
  end
  opened[buf] = { client = client, language = language, version = document.version }
  return document.uri
end

function M.close(buf)
  if opened[buf] then
    opened[buf].client:notify("textDocument/didClose", { textDocument = { uri = uri(buf) } })
    opened[buf] = nil
  end
end

return M
