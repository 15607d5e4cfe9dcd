-- The word list, in Neovim's popup menu. It holds Onword's words alone, whatever else completes in the buffer.
local keys = require("onword.keys")
local options = require("onword.options")
local server = require("onword.server")
local tip = require("onword.tip")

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

--- The menu has one start for all its words, and replaces nothing after the cursor. So a word that begins later
--- carries the text before it, and each carries the letters after the cursor that it replaces.
local function menu_of(items, line, column, encoding)
  local function byte_of(item, side)
    local range = item.textEdit.range or item.textEdit.replace
    return vim.str_byteindex(line, encoding, range[side].character, false)
  end
  local start = vim.iter(items):fold(column, function(least, item)
    return math.min(least, byte_of(item, "start"))
  end)
  local words = vim.tbl_map(function(item)
    return {
      word = line:sub(start + 1, byte_of(item, "start")) .. item.textEdit.newText,
      abbr = item.label,
      equal = 1,
      user_data = { onword_tail = line:sub(column + 1, byte_of(item, "end")) },
    }
  end, items)
  return start, words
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
  local start, words = menu_of(items, line, column, encoding)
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

--- Remove the letters that the taken word replaces, but only if both still lie at the cursor.
function M.on_done()
  local item = vim.v.completed_item
  local tail = vim.tbl_get(item, "user_data", "onword_tail")
  local line, row, column = vim.api.nvim_get_current_line(), unpack(vim.api.nvim_win_get_cursor(0))
  if tail and vim.endswith(line:sub(1, column), item.word) then
    tip.count_taken()
    if tail ~= "" and vim.startswith(line:sub(column + 1), tail) then
      vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #tail, {})
    end
  end
  close()
end

return M
