-- Adds a larger model by running `onword model add`.
local options = require("onword.options")
local server = require("onword.server")

local M = { NAMES = { "smollm2-135m", "smollm2-360m" } }
local DOWNLOADS = { ["smollm2-135m"] = "270 MB", ["smollm2-360m"] = "725 MB" }
local KEPT_OUTPUT = 4000 -- bytes; only the last line is ever shown
local adding -- the one download that may run at a time

--- The server's command may be longer than a program's name, as in `python -m onword_server serve`.
local function add_command(name)
  local cmd = vim.lsp.config.onword.cmd
  local serve = vim.fn.index(cmd, "serve")
  return vim.list_extend(vim.list_slice(cmd, 1, math.max(serve, 1)), { "model", "add", name })
end

--- A progress bar redraws its line after a carriage return.
local function last_line(output)
  local lines = vim.split(vim.trim(output), "[\r\n]")
  return vim.trim(lines[#lines])
end

--- Cut to fit, as a longer message would stop the writer with a prompt.
local function show_progress(job)
  if adding == job and not job.cancelled and vim.fn.mode():match("^[ni]") then
    local text = "Onword: " .. last_line(job.output)
    vim.api.nvim_echo({ { vim.fn.strcharpart(text, 0, vim.v.echospace - 1) } }, false, {})
  end
end

local function switch_to(name)
  local was_set = options.settings.model == name
  server.set("model", name)
  if was_set then -- the server looked for it before it was there
    server.restart()
  end
  vim.notify(('To keep this model, give setup(): settings = { model = "%s" }'):format(name))
end

local function finish(job, result)
  adding = nil
  if job.cancelled then
    vim.notify(("Onword stopped adding %s."):format(job.name))
  elseif result.code == 0 and result.signal == 0 then
    switch_to(job.name)
  else
    local reason = last_line(job.output):match("^Error: (.+)") or "The program ended unexpectedly."
    vim.notify(("Onword could not add %s. %s"):format(job.name, reason), vim.log.levels.ERROR)
  end
end

function M.add(name)
  if adding then
    return vim.notify(
      ("Onword is still adding %s. :Onword cancel stops that."):format(adding.name),
      vim.log.levels.WARN
    )
  elseif not DOWNLOADS[name] then
    return vim.notify(":Onword model takes one of " .. table.concat(M.NAMES, ", "), vim.log.levels.WARN)
  elseif not server.is_installed() then
    return vim.notify(server.MISSING, vim.log.levels.WARN)
  end
  local job = { name = name, output = "" }
  local function on_output(_, text)
    if text then
      job.output = (job.output .. text):sub(-KEPT_OUTPUT)
      vim.schedule_wrap(show_progress)(job)
    end
  end
  job.process = vim.system(add_command(name), { stdout = false, stderr = on_output }, function(result)
    vim.schedule_wrap(finish)(job, result)
  end)
  adding = job
  vim.notify(("Onword is adding %s. :Onword cancel stops that."):format(name))
end

function M.choose()
  local function describe(name)
    return ("%s (%s to download)"):format(name, DOWNLOADS[name])
  end
  vim.ui.select(M.NAMES, { prompt = "Add a larger model to Onword:", format_item = describe }, function(name)
    if name then
      M.add(name)
    end
  end)
end

--- Returns whether there was something to cancel. An interrupt lets the program tidy up.
function M.cancel()
  if adding then
    adding.cancelled = true
    adding.process:kill("sigint")
  end
  return adding ~= nil
end

return M
