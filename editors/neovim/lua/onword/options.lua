-- What the user gave to setup(), and what follows from it for a buffer.
local languages = require("onword.languages")
local settings = require("onword.settings")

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

--- To the server, a bad value means off.
function M.is_enabled()
  return M.settings.enabled == nil or M.settings.enabled == true
end

function M.disabled_languages()
  return settings.texts_in(M.settings.disabledLanguages)
end

local function aliases()
  return type(M.settings.languages) == "table" and M.settings.languages or {}
end

function M.language(buf)
  local filetype = vim.bo[buf].filetype
  return filetype == "" and "text" or filetype
end

function M.is_prose(buf)
  local language = M.language(buf)
  return vim.list_contains(languages.prose, aliases()[language] or language)
end

function M.filetypes()
  return vim.iter({ languages.prose, languages.source, vim.tbl_keys(aliases()) }):flatten():totable()
end

return M
