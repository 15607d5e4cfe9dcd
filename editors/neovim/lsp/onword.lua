-- Works alone, as `vim.lsp.enable("onword")`. `require("onword").setup()` builds on it.

local function add_folder(client, root)
  local folder = { uri = vim.uri_from_fname(root), name = root }
  client.workspace_folders = client.workspace_folders or {}
  if not vim.iter(client.workspace_folders):any(function(known)
    return known.uri == folder.uri
  end) then
    table.insert(client.workspace_folders, folder)
    client:notify("workspace/didChangeWorkspaceFolders", { event = { added = { folder }, removed = {} } })
  end
end

return {
  cmd = { "onword", "serve" },
  filetypes = require("onword.languages").prose,
  root_dir = function(buf, start)
    -- Neovim gives all unnamed buffers one URI, so they would overwrite each other. See unnamed.lua.
    if vim.api.nvim_buf_get_name(buf) ~= "" then
      start(vim.fs.root(buf, ".git"))
    end
  end,
  -- One server for all projects, as each would hold a copy of the model.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  on_attach = function(client, buf)
    local root = vim.fs.root(buf, ".git")
    if root then
      add_folder(client, root)
    end
  end,
}
