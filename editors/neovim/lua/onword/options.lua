-- What the user gave to setup(), and what follows from it for a buffer.
local languages = require("onword.languages")

local M = {
  keys = {
    accept = "<Tab>",
    accept_word = { "<C-Right>", "<M-Right>" }, -- macOS keeps the first for itself
    dismiss = "<C-e>",
    list = "<C-Space>",
  },
  settings = {},
}

--- The keys for an action, of which there may be none.
function M.keys_for(action)
  local keys = M.keys[action]
  return type(keys) == "string" and { keys } or keys or {}
end

function M.language(buf)
  local filetype = vim.bo[buf].filetype
  return filetype == "" and "text" or filetype
end

function M.is_prose(buf)
  local language = M.language(buf)
  return vim.list_contains(languages.prose, vim.tbl_get(M.settings, "languages", language) or language)
end

function M.filetypes()
  return vim.iter({ languages.prose, languages.source, vim.tbl_keys(M.settings.languages or {}) }):flatten():totable()
end

return M
