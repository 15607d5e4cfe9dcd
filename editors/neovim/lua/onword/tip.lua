-- Mentions the larger model, once ever, to a writer who has come to use Onword.
local options = require("onword.options")

local M = {}
local ENOUGH = 50 -- suggestions taken in one session
local taken = 0

function M.count_taken()
  taken = taken + 1
end

--- True for the one Neovim that makes the file. Where none can, the tip never shows.
local function claim()
  local folder = vim.fn.stdpath("state")
  pcall(vim.fn.mkdir, folder, "p")
  local file = vim.uv.fs_open(vim.fs.joinpath(folder, "onword-model-mentioned"), "wx", tonumber("644", 8))
  return file and vim.uv.fs_close(file)
end

--- Call this between two stretches of typing.
function M.show_if_due()
  if taken >= ENOUGH and vim.api.nvim_get_mode().mode == "n" then
    taken = 0
    if (options.settings.model or "") == "" and claim() then
      vim.notify("Onword predicts better with a larger model: :Onword model")
    end
  end
end

return M
