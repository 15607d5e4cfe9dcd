-- Finds the smallest edit between two runs of lines. The server tells typing from pasting by an edit's size.
local M = {}

local function is_inside_character(text, index)
  local byte = text:byte(index)
  return byte ~= nil and byte >= 0x80 and byte < 0xC0
end

local function position(first_row, before, encoding)
  local lines = vim.split(before, "\n", { plain = true })
  return { line = first_row + #lines - 1, character = vim.str_utfindex(lines[#lines], encoding) }
end

function M.text_of(lines)
  return #lines > 0 and table.concat(lines, "\n") .. "\n" or ""
end

--- The protocol's change that turns `old_lines`, which begin at `first_row`, into `new_lines`.
function M.between(old_lines, new_lines, first_row, encoding)
  local old, new = M.text_of(old_lines), M.text_of(new_lines)
  local head, tail, shorter = 0, 0, math.min(#old, #new)
  -- The last line break is left for the tail, so that Enter at a line's end is an edit at the cursor.
  while head < shorter - 1 and old:byte(head + 1) == new:byte(head + 1) do
    head = head + 1
  end
  while head > 0 and is_inside_character(old, head + 1) do
    head = head - 1
  end
  while head + tail < shorter and old:byte(#old - tail) == new:byte(#new - tail) do
    tail = tail + 1
  end
  while is_inside_character(old, #old - tail + 1) do
    tail = tail - 1
  end
  return {
    range = {
      start = position(first_row, old:sub(1, head), encoding),
      ["end"] = position(first_row, old:sub(1, #old - tail), encoding),
    },
    text = new:sub(head + 1, #new - tail),
  }
end

return M
