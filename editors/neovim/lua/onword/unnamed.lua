-- Neovim's client calls every unnamed buffer "file://". Here each gets a URI of its own, and is kept in step.
local changes = require("onword.changes")
local options = require("onword.options")

local M = {}
local opened = {} -- by buffer: its lines and language as the server knows them, and the client that has it

function M.uri(buf)
  return "untitled:" .. buf
end

function M.is_served(buf)
  return vim.api.nvim_buf_get_name(buf) == ""
    and vim.bo[buf].buftype == ""
    and vim.list_contains(options.filetypes(), options.language(buf))
end

--- What is typed while the server starts has to wait for it.
local function with_client(document, send)
  if document.client then
    send(document.client)
  else
    table.insert(document.waiting, send)
  end
end

local function replace_lines(lines, first, last, new)
  if #new ~= last - first then
    local rest = vim.list_slice(lines, last + 1)
    return vim.list_extend(vim.list_extend(vim.list_slice(lines, 1, first), new), rest)
  end
  for index, line in ipairs(new) do
    lines[first + index] = line
  end
  return lines
end

local function send_change(buf, document, first, last)
  -- Counted here, because Neovim reports an emptied buffer as having no line although one is left.
  local new_last = last + vim.api.nvim_buf_line_count(buf) - #document.lines
  local old, new =
    vim.list_slice(document.lines, first + 1, last), vim.api.nvim_buf_get_lines(buf, first, new_last, false)
  document.lines, document.version = replace_lines(document.lines, first, last, new), document.version + 1
  local identifier = { uri = M.uri(buf), version = document.version }
  with_client(document, function(client)
    local change = changes.between(old, new, first, client.offset_encoding)
    client:notify("textDocument/didChange", { textDocument = identifier, contentChanges = { change } })
  end)
end

local function open(buf)
  local lines, language = vim.api.nvim_buf_get_lines(buf, 0, -1, true), options.language(buf)
  local document = { lines = lines, language = language, version = 0, waiting = {} }
  local item = { uri = M.uri(buf), version = 0, languageId = language, text = changes.text_of(lines) }
  opened[buf] = document
  with_client(document, function(client)
    client:notify("textDocument/didOpen", { textDocument = item })
  end)
  vim.api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, last)
      if opened[buf] ~= document then
        return true -- detaches
      end
      send_change(buf, document, first, last)
    end,
  })
end

--- Hand the buffers that have no client yet to this one.
function M.connect(client)
  for _, document in pairs(opened) do
    if not document.client then
      document.client = client
      for _, send in ipairs(document.waiting) do
        send(client)
      end
      document.waiting = {}
    end
  end
end

--- From now on the server hears of each change as it happens. `client` is nil while it starts.
function M.follow(buf, client)
  local last = opened[buf]
  if not last or last.language ~= options.language(buf) or (last.client and last.client ~= client) then
    open(buf)
  end
  if client then
    M.connect(client)
  end
end

function M.close(buf)
  local client = opened[buf] and opened[buf].client
  opened[buf] = nil
  if client then
    client:notify("textDocument/didClose", { textDocument = { uri = M.uri(buf) } })
  end
end

--- A buffer that has become something else is no longer the server's to read.
function M.close_unless_served(buf)
  if not M.is_served(buf) then
    M.close(buf)
  end
end

return M
