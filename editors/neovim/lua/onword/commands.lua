-- The :Onword command.
local models = require("onword.models")
local options = require("onword.options")
local server = require("onword.server")

local M = {}

local function execute(command, arguments, on_result)
  local client = server.client()
  if not client then
    return vim.notify("Onword is not running. See :checkhealth onword", vim.log.levels.WARN)
  end
  client:request("workspace/executeCommand", { command = command, arguments = arguments }, function(error, result)
    if error then
      vim.notify(error.message, vim.log.levels.ERROR)
    else
      vim.notify(on_result(result))
    end
  end)
end

--- One line on the answer to `onword.status`.
function M.describe(status)
  if type(status.model) ~= "string" then
    return status.ready and "no model could be loaded" or "loading"
  end
  local running = status.lstm and "LSTM on " .. status.device:upper() or "n-gram only"
  if type(status.large) == "string" then
    running = running .. ", with " .. status.large
  end
  -- The server is also not ready while it reads changed files, which holds nothing up.
  return (status.ready or status.lstm) and running or "loading"
end

local commands = {}

function commands.toggle()
  local enabled = not options.is_enabled()
  server.set("enabled", enabled)
  vim.notify(enabled and "Onword is on." or "Onword is off.")
end

commands["toggle-language"] = function()
  local language, before = options.language(0), options.disabled_languages()
  local disabled = vim.tbl_filter(function(other)
    return other ~= language
  end, before)
  local was_on = #disabled == #before
  if was_on then
    table.insert(disabled, language)
  end
  server.set("disabledLanguages", disabled)
  vim.notify(("Onword is %s for %s."):format(was_on and "off" or "on", language))
end

--- 'iskeyword' would cut "don't" in two.
local function word_at_cursor()
  return vim.fn.matchstr(vim.api.nvim_get_current_line(), [[\v\k+%(['’]\k+)*%>]] .. vim.fn.col(".") .. "c")
end

function commands.forget(word)
  word = word or word_at_cursor()
  execute("onword.forget", { word }, function()
    return ('Onword will never suggest "%s".'):format(word)
  end)
end

function commands.allow(word)
  word = word or word_at_cursor()
  execute("onword.allow", { word }, function(was_forgotten)
    return (was_forgotten and 'Onword may suggest "%s" again.' or '"%s" was not forgotten.'):format(word)
  end)
end

function commands.status()
  local language = options.language(0)
  local off = not options.is_enabled() and ", off"
    or vim.list_contains(options.disabled_languages(), language) and ", off for " .. language
  execute("onword.status", nil, function(status)
    return ("Onword %s: %s%s"):format(status.version, M.describe(status), off or "")
  end)
end

commands.restart = server.restart

function commands.model(name)
  if name then
    models.add(name)
  else
    models.choose()
  end
end

function commands.cancel()
  if not models.cancel() then
    vim.notify("Onword is not adding a model.")
  end
end

function M.create()
  local names = vim.tbl_keys(commands)
  table.sort(names)
  vim.api.nvim_create_user_command("Onword", function(call)
    local command = commands[call.fargs[1] or "status"]
    if command then
      command(call.fargs[2])
    else
      vim.notify(":Onword takes one of " .. table.concat(names, ", "), vim.log.levels.WARN)
    end
  end, {
    nargs = "*",
    desc = "Control Onword",
    complete = function(lead, line)
      return vim.tbl_filter(function(name)
        return vim.startswith(name, lead)
      end, line:match("%smodel%s") and models.NAMES or names)
    end,
  })
end

return M
