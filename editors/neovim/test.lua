-- Edits the open copy of `examples/door.uasm` through Neovim's own client. `.ci/editors` runs it.

---@param what string
---@param holds fun(): boolean
local function expect(what, holds)
  assert(vim.wait(20000, holds, 20), what)
end

---@param text string
---@return boolean
local function has(text)
  return vim.fn.search("\\V" .. text, "nw") > 0
end

---@param method string
---@param extra table
---@return table
local function ask(method, extra)
  local parameters = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra)
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 20000))
  return answer.result
end

local function run()
  vim.cmd("silent %s/timers = timers/timers = timres/")
  expect("diagnostics", function() return #vim.diagnostic.get(0) == 2 end)
  vim.cmd("silent undo")
  expect("no diagnostics", function() return #vim.diagnostic.get(0) == 0 end)

  vim.fn.search("call(@apply", "e")
  vim.lsp.buf.definition()
  expect("definition", function() return vim.fn.getline(".") == "    @apply:" end)
  vim.lsp.buf.rename("show")
  expect("rename", function() return has("call(@show)") and not has("@apply") end)

  vim.fn.search("SetActive")
  assert(ask("hover", {}).contents.value:find("push 2: value"), "hover")

  vim.fn.append(".", '        EXTERN, "transform position"')
  vim.cmd("normal! j$")
  vim.lsp.util.apply_text_edits({ ask("completion", {}).items[1].textEdit }, vim.fn.bufnr(), "utf-16")
  assert(has("UnityEngineTransform.__get_position") and has("result"), "completion")
end

local passed, problem = pcall(run)
io.stdout:write(passed and "neovim: works\n" or ("neovim: " .. problem .. "\n"))
vim.cmd(passed and "quitall!" or "cquit!")
