-- Gets the user's settings to the server whatever their shape. It salvages a bad value, so none is dropped here.
local M = {}

--- JSON has no functions, and a table with both items and keys would lose its items.
local function sendable(value)
  if type(value) ~= "table" then
    if pcall(vim.json.encode, value) then
      return value
    end
    return tostring(value)
  end
  local items, fields = {}, {}
  for key, inner in pairs(value) do
    if type(key) == "string" then
      fields[key] = sendable(inner)
    else
      table.insert(items, sendable(inner))
    end
  end
  if #items > 0 and next(fields) then
    table.insert(items, fields)
  end
  return #items > 0 and items or fields
end

--- Later tables lie on top of earlier ones. Each may have the section `onword` around it, as in vim.lsp.config().
function M.merge(configured, given)
  local merged = {}
  for _, layer in ipairs({ configured or {}, given or {} }) do
    for name, value in pairs(type(layer.onword) == "table" and layer.onword or layer) do
      merged[tostring(name)] = sendable(value)
    end
  end
  return merged
end

--- Whatever a list, even a malformed one, names. The server reads it in the same way.
function M.texts_in(value)
  if type(value) ~= "table" then
    return type(value) == "string" and { value } or {}
  end
  return vim.iter(vim.islist(value) and value or vim.tbl_keys(value)):map(M.texts_in):flatten():totable()
end

return M
