-- Starts the server and talks to it.
local options = require("onword.options")
local unnamed = require("onword.unnamed")

local M = { INSTALL = "Run `pipx install .` in your clone of Onword." }
M.MISSING = "The onword program was not found. " .. M.INSTALL

function M.client()
  return vim.iter(vim.lsp.get_clients({ name = "onword" })):find(function(client)
    return not client:is_stopped()
  end)
end

function M.is_installed()
  return vim.fn.executable(vim.lsp.config.onword.cmd[1]) == 1
end

local function send_settings(client)
  client.settings.onword = options.settings
  client:notify("workspace/didChangeConfiguration", { settings = client.settings })
end

--- Change a setting until Neovim exits.
function M.set(name, value)
  options.settings[name] = value
  if M.client() then
    send_settings(M.client())
  end
end

--- Neovim gives 'omnifunc' to any server that completes. In source files that is not ours to take.
local function complete_only_prose(client)
  local supports = client.supports_method
  function client.supports_method(self, method, buf)
    if method == "textDocument/completion" then
      return type(buf) == "number" and options.is_prose(buf)
    end
    return supports(self, method, buf)
  end
end

function M.configure(cmd, on_status)
  vim.lsp.config("onword", {
    cmd = cmd,
    filetypes = options.filetypes(),
    init_options = { statusNotifications = true },
    handlers = { ["onword/status"] = on_status },
    on_init = function(client)
      complete_only_prose(client)
      client.server_capabilities.inlineCompletionProvider = nil -- or Neovim might draw a second ghost
      send_settings(client)
      unnamed.connect(client)
    end,
  })
end

--- Attach to the files that are open, and to those that follow.
function M.enable()
  if M.is_installed() then
    vim.lsp.enable("onword")
  else
    vim.schedule(function()
      vim.notify(M.MISSING, vim.log.levels.WARN)
    end)
  end
end

--- For a buffer that has just been given a name, which raises no FileType event.
function M.attach(buf)
  local client = M.client()
  if client and vim.bo[buf].buftype == "" and vim.list_contains(options.filetypes(), vim.bo[buf].filetype) then
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

function M.detach(buf)
  local client = M.client()
  if client and client.attached_buffers[buf] then
    vim.lsp.buf_detach_client(buf, client.id)
  end
end

--- An unnamed buffer is never attached, so nothing else would start the server for it.
function M.start_for_unnamed(buf)
  if not (unnamed.is_served(buf) and vim.lsp.is_enabled("onword")) then
    return
  end
  unnamed.follow(buf, M.client())
  if not M.client() then
    local config = vim.deepcopy(vim.lsp.config.onword)
    config.root_dir = vim.fs.root(vim.fn.getcwd(), ".git")
    vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  end
end

function M.restart()
  if M.client() then
    M.client():stop()
  end
  M.enable()
  M.start_for_unnamed(vim.api.nvim_get_current_buf())
end

--- Differs whenever an answer about the cursor would be out of date.
function M.place()
  local buf = vim.api.nvim_get_current_buf()
  return table.concat({ buf, vim.b[buf].changedtick, unpack(vim.api.nvim_win_get_cursor(0)) }, ":")
end

function M.is_inserting()
  return vim.list_contains({ "i", "ic" }, vim.api.nvim_get_mode().mode)
end

--- Ask about the cursor. `on_items` runs only if the writer is still there when the answer comes.
function M.ask(method, trigger_kind, on_items)
  local client, buf, place = M.client(), vim.api.nvim_get_current_buf(), M.place()
  if not (client and (client.attached_buffers[buf] or unnamed.is_served(buf))) then
    return
  end
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = trigger_kind }
  if unnamed.is_served(buf) then
    unnamed.follow(buf, client)
    params.textDocument.uri = unnamed.uri(buf)
  end
  client:request(method, params, function(_, result)
    if M.place() == place and M.is_inserting() then
      on_items(result and result.items or {}, client.offset_encoding)
    end
  end, buf)
end

return M
