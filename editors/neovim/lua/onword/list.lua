-- The word list, in Neovim's popup menu. It holds Onword's words alone, whatever else completes in the buffer.
local keys = require("onword.keys")
local options = require("onword.options")
local server = require("onword.server")

local M = {}
local INVOKED, ON_SPACE, ON_LETTER = 1, 2, 3
local open -- the words, where they begin, and how to undo our changes to the buffer's keys and options

function M.is_open()
  return open ~= nil
end

local function close()
  local was = open
  open = nil
  if was then
    was.give_back()
    vim.bo[was.buf].completeopt = was.completeopt
  end
end

local function typed()
  return vim.api.nvim_get_current_line():sub(open.start + 1, vim.fn.col(".") - 1)
end

local function selected()
  return vim.fn.complete_info({ "selected" }).selected
end

local function accept(key)
  local index = selected()
  if index < 0 then
    -- Fast keys may have outrun the list. Then only a word that goes on from them will do.
    index = vim.iter(ipairs(open.words)):find(function(_, item)
      return typed() == open.typed or vim.startswith(item.word, typed())
    end)
    index = index and index - 1
  end
  if index then
    vim.api.nvim_select_popupmenu_item(index, true, true, {})
  else
    close()
    keys.press(key)
  end
end

--- Left to the menu, Enter would sometimes only close it.
local function new_line(key)
  local chosen = open.words[selected() + 1]
  local is_in_text = chosen and chosen.word == typed() -- CTRL-N puts it there; the arrow keys do not
  close()
  keys.press(key)
  if vim.fn.pumvisible() == 1 then
    keys.press_unmapped(is_in_text and "<C-y>" or "<C-e>")
  end
end

local function show(items, encoding)
  if #items == 0 and not open then
    return
  end
  close()
  local line, column = vim.api.nvim_get_current_line(), vim.fn.col(".") - 1
  if #items == 0 then
    return vim.fn.complete(column + 1, {})
  end
  local range = items[1].textEdit.range or items[1].textEdit.replace
  local start = vim.str_byteindex(line, encoding, range.start.character, false)
  local stop = vim.str_byteindex(line, encoding, range["end"].character, false)
  local words = vim.tbl_map(function(item)
    return { word = item.textEdit.newText, abbr = item.label, equal = 1, user_data = { onword_tail = stop - column } }
  end, items)
  local actions = { ["<CR>"] = new_line }
  for _, key in ipairs(options.keys_for("accept")) do
    actions[key] = accept
  end
  local buf = vim.api.nvim_get_current_buf()
  local completeopt = vim.bo[buf].completeopt
  vim.bo[buf].completeopt = "menuone,noselect" -- the default inserts the first word, and "fuzzy" reorders
  vim.fn.complete(start + 1, words)
  open = { buf = buf, start = start, words = words, completeopt = completeopt, give_back = keys.borrow(actions) }
  open.typed = typed()
end

local function ask(trigger_kind)
  server.ask("textDocument/completion", trigger_kind, show)
end

function M.open()
  ask(INVOKED)
end

--- The server ranks the words anew for each letter.
function M.on_change()
  if open then
    if selected() < 0 and typed() ~= open.typed then
      ask(ON_LETTER)
    end
  elseif options.settings.listOnSpace and options.is_prose(0) and vim.fn.pumvisible() == 0 then
    local column = vim.fn.col(".") - 1
    if vim.api.nvim_get_current_line():sub(column, column) == " " then
      ask(ON_SPACE)
    end
  end
end

--- A word taken in the middle of another replaces all of it.
function M.on_done()
  local tail = open and vim.tbl_get(vim.v.completed_item, "user_data", "onword_tail")
  if tail and tail > 0 then
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + tail, {})
  end
  close()
end

return M
