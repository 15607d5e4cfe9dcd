-- Keys are borrowed only while there is something to take, so at all other times they are the user's own.
local M = {}
local end_loan -- of the one loan that there can be at a time

local function mapping(key)
  return vim.fn.maparg(key, "i", false, true)
end

--- Map keys to functions in the current buffer. Returns a function that puts back what was there.
function M.borrow(actions)
  if end_loan then
    end_loan()
  end
  local buf, before = vim.api.nvim_get_current_buf(), {}
  for key, action in pairs(actions) do
    before[key] = mapping(key)
    vim.keymap.set("i", key, function()
      action(key)
    end, { buffer = buf, nowait = true, desc = "Onword" })
  end
  local function give_back()
    for key, old in pairs(before) do
      if mapping(key).desc == "Onword" then -- else another plugin has mapped it since
        vim.keymap.del("i", key, { buffer = buf })
        if old.buffer == 1 then
          vim.fn.mapset(old)
        end
      end
    end
  end
  end_loan = function()
    if next(before) and vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_call(buf, give_back)
    end
    before = {}
  end
  return end_loan
end

-- The rest put keys in front of any that are waiting, so what is sent last comes first.

--- Typed text obeys 'textwidth', and is part of the insert for undo and the dot command.
function M.type(text)
  vim.api.nvim_feedkeys(text, "in", true)
end

function M.press_unmapped(key)
  vim.api.nvim_feedkeys(vim.keycode(key), "in", false)
end

--- Let a key that has been given back do its usual work.
function M.press(key)
  vim.api.nvim_feedkeys(vim.keycode(key), "im", false)
end

return M
