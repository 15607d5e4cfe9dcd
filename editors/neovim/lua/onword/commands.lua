-- The :Onword command.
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

local function set(name, value, message)
  options.settings[name] = value
  if server.client() then
    server.send_settings(server.client())
  end
  vim.notify(message)
end

--- One line on the answer to `onword.status`.
function M.describe(status)
  if type(status.model) ~= "string" then
    return status.ready and "no model could be loaded" or "loading"
  end
  local running = status.lstm and "LSTM on " .. status.device:upper() or "n-gram only"
  return status.ready and running or "loading"
end

local commands = {}

function commands.toggle()
  local enabled = options.settings.enabled == false
  set("enabled", enabled, enabled and "Onword is on." or "Onword is off.")
end

commands["toggle-language"] = function()
  local language, before = options.language(0), options.settings.disabledLanguages or {}
  local disabled = vim.tbl_filter(function(other)
    return other ~= language
  end, before)
  local was_on = #disabled == #before
  if was_on then
    table.insert(disabled, language)
  end
  set("disabledLanguages", disabled, ("Onword is %s for %s."):format(was_on and "off" or "on", language))
end

function commands.forget(word)
  execute("onword.forget", { word }, function()
    return ('Onword will never suggest "%s".'):format(word)
  end)
end

function commands.allow(word)
  execute("onword.allow", { word }, function(was_forgotten)
    return (was_forgotten and 'Onword may suggest "%s" again.' or '"%s" was not forgotten.'):format(word)
  end)
end

function commands.status()
  local settings, language = options.settings, options.language(0)
  local off = settings.enabled == false and ", off"
    or vim.list_contains(settings.disabledLanguages or {}, language) and ", off for " .. language
  execute("onword.status", nil, function(status)
    return ("Onword %s: %s%s"):format(status.version, M.describe(status), off or "")
  end)
end

function commands.restart()
  if server.client() then
    server.client():stop()
  end
  server.enable()
  server.start_for_unnamed(0)
end

--- 'iskeyword' would cut "don't" in two.
local function word_at_cursor()
  return vim.fn.matchstr(vim.api.nvim_get_current_line(), [[\v\k+%(['’]\k+)*%>]] .. vim.fn.col(".") .. "c")
end

function M.create()
  local names = vim.tbl_keys(commands)
  table.sort(names)
  vim.api.nvim_create_user_command("Onword", function(call)
    local command = commands[call.fargs[1] or "status"]
    if command then
      command(call.fargs[2] or word_at_cursor())
    else
      vim.notify(":Onword takes one of " .. table.concat(names, ", "), vim.log.levels.WARN)
    end
  end, {
    nargs = "*",
    desc = "Control Onword",
    complete = function(lead)
      return vim.tbl_filter(function(name)
        return vim.startswith(name, lead)
      end, names)
    end,
  })
end

return M
