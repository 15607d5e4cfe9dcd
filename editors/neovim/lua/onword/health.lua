-- :checkhealth onword
local M = {}

local function check_server(client)
  local answer = client:request_sync("workspace/executeCommand", { command = "onword.status" }, 10000)
  local status = answer and answer.result
  if not status then
    return vim.health.error("The server does not answer.", "Run :Onword restart")
  end
  local report = (status.lstm or not status.ready) and vim.health.ok or vim.health.warn
  report(("Server %s: %s"):format(status.version, require("onword.commands").describe(status)))
  if type(status.model) == "string" then
    vim.health.info("Model: " .. status.model)
  end
end

function M.check()
  vim.health.start("Onword")
  if vim.fn.has("nvim-0.11.2") == 0 then
    return vim.health.error("Onword needs Neovim 0.11.2 or later.")
  end
  local server = require("onword.server")
  local program = vim.lsp.config.onword.cmd[1]
  if not server.is_installed() then
    return vim.health.error(("`%s` was not found."):format(program), server.INSTALL)
  end
  vim.health.ok("Program: " .. vim.fn.exepath(program))
  if vim.fn.exists(":Onword") == 0 then
    vim.health.warn("There is no ghost text and no :Onword command.", 'Call require("onword").setup()')
  end
  if server.client() then
    check_server(server.client())
  else
    vim.health.info("The server is not running. It starts with the first file in a language that it knows.")
  end
end

return M
