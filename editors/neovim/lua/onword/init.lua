-- Ties the parts to Neovim's events.
local ghost = require("onword.ghost")
local list = require("onword.list")
local models = require("onword.models")
local options = require("onword.options")
local server = require("onword.server")
local settings = require("onword.settings")
local tip = require("onword.tip")
local unnamed = require("onword.unnamed")

local M = {}

local function listen()
  local group = vim.api.nvim_create_augroup("onword", {})
  local function on(events, action, pattern)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      pattern = pattern,
      callback = function(event)
        action(event.buf)
      end,
    })
  end
  on({ "CursorMovedI", "TextChangedI", "TextChangedP" }, ghost.update)
  on({ "TextChangedI", "TextChangedP" }, list.on_change)
  on("CompleteDone", list.on_done)
  on({ "CompleteChanged", "CompleteDone" }, vim.schedule_wrap(ghost.update))
  on({ "InsertEnter", "LspAttach" }, vim.schedule_wrap(ghost.refresh))
  on("ModeChanged", ghost.hide, "i*:[^i]*") -- unlike InsertLeave, this sees CTRL-C
  on("BufLeave", ghost.hide)
  on("InsertLeave", vim.schedule_wrap(tip.show_if_due))
  on("VimLeavePre", models.cancel)

  on("InsertEnter", server.start_for_unnamed)
  on({ "BufUnload", "BufReadPre" }, unnamed.close)
  on("FileType", unnamed.close_unless_served)
  on({ "BufFilePost", "BufWritePost" }, function(buf)
    if vim.api.nvim_buf_get_name(buf) ~= "" then
      unnamed.close(buf)
      server.attach(buf)
    end
  end)
  -- The server hears of a language only when a file is opened, so a new one means opening it again.
  on("FileType", server.detach)
end

--- See :help onword.setup()
function M.setup(given)
  if vim.fn.has("nvim-0.11.2") == 0 then
    return vim.notify("Onword needs Neovim 0.11.2 or later.", vim.log.levels.WARN)
  end
  given = given or {}
  options.keys = vim.tbl_extend("force", options.keys, given.keys or {})
  local configured = vim.tbl_get(vim.lsp.config.onword, "settings", "onword")
  options.settings = settings.merge(configured, given.settings)
  for _, key in ipairs(options.keys_for("list")) do
    if vim.tbl_get(given, "keys", "list") or vim.fn.maparg(key, "i") == "" then
      vim.keymap.set("i", key, list.open, { desc = "Open Onword's word list" })
    end
  end
  local hint = vim.fn.hlexists("ComplHint") == 1 and "ComplHint" or "NonText"
  vim.api.nvim_set_hl(0, "OnwordGhost", { link = hint, default = true })
  require("onword.commands").create()
  listen()
  server.configure(given.cmd, ghost.refresh)
  server.enable()
end

return M
