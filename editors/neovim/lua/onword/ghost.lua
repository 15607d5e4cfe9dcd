-- Ghost text. Neovim's own waits a fixed 200 ms, can insert a phrase that is out of date, and needs 0.12.
local keys = require("onword.keys")
local list = require("onword.list")
local options = require("onword.options")
local server = require("onword.server")
local tip = require("onword.tip")

local M = {}
local AUTOMATIC = 2
local namespace = vim.api.nvim_create_namespace("onword")
local shown -- the phrase, and the line around it when it was offered
local asked -- the last place that was asked about

local function around_cursor()
  local line, row, column = vim.api.nvim_get_current_line(), unpack(vim.api.nvim_win_get_cursor(0))
  return { buf = vim.api.nvim_get_current_buf(), row = row, before = line:sub(1, column), after = line:sub(column + 1) }
end

--- What is left of the phrase if the writer has only typed along it. Fast keys come before any event
--- tells of them, so this looks at the buffer itself.
local function rest()
  local now = around_cursor()
  if not (shown and now.buf == shown.buf and now.row == shown.row and now.after == shown.after) then
    return nil
  end
  local whole = shown.before .. shown.text
  if #now.before >= #shown.before and #now.before < #whole and vim.startswith(whole, now.before) then
    return whole:sub(#now.before + 1)
  end
end

--- A chosen menu item has first claim on Tab, and a macro must do the same when it is played.
local function is_welcome()
  return server.is_inserting()
    and not list.is_open()
    and vim.fn.complete_info({ "selected" }).selected < 0
    and vim.fn.reg_recording() == ""
end

function M.hide()
  if shown then
    shown.give_back()
    if vim.api.nvim_buf_is_valid(shown.buf) then
      vim.api.nvim_buf_clear_namespace(shown.buf, namespace, 0, -1)
    end
    shown = nil
  end
end

local function taking(pattern)
  return function(key)
    local text = is_welcome() and rest()
    if not text then
      M.hide()
      return keys.press(key)
    end
    keys.type(text:match(pattern) or text)
    tip.count_taken()
    if vim.fn.pumvisible() == 1 then
      keys.press_unmapped("<C-e>") -- left open, the menu's next item would replace the phrase
    end
  end
end

local actions = { accept = taking(".+"), accept_word = taking("%s*%S+"), dismiss = M.hide }

local function show(text)
  M.hide()
  if not (text and is_welcome()) then
    return
  end
  local by_key = {}
  for name, action in pairs(actions) do
    for _, key in ipairs(options.keys_for(name)) do
      by_key[key] = action
    end
  end
  shown = vim.tbl_extend("error", around_cursor(), { text = text, give_back = keys.borrow(by_key) })
  vim.api.nvim_buf_set_extmark(0, namespace, shown.row - 1, #shown.before, {
    virt_text = { { text, "OnwordGhost" } },
    virt_text_pos = "inline",
    hl_mode = "combine",
  })
end

--- Follow the cursor. One key raises several events, which share one request.
function M.update()
  show(rest())
  if not is_welcome() then
    asked = nil
  elseif asked ~= server.place() then
    asked = server.place()
    server.ask("textDocument/inlineCompletion", AUTOMATIC, function(items)
      show(items[1] and items[1].insertText)
    end)
  end
end

--- Ask again although nothing has moved, because the server's answer may have changed.
function M.refresh()
  asked = nil
  M.update()
end

return M
