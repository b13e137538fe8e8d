-- Uses `carrot lsp` from a real Neovim, set up by the manual's own lines. With `carrot` on the PATH:
--   nvim --clean --headless -l tools/carrot-signals-cli/tests/neovim.lua

local manual = vim.fs.joinpath(vim.fs.dirname(arg[0]), "..", "MANUAL.md")
assert(load(table.concat(vim.fn.readfile(manual), "\n"):match("```lua\n(.-)```")))()

local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), "gave up waiting for " .. what)
end

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect({ found = found, wanted = wanted }))
end

local function put_cursor_on(text)
  assert(vim.fn.search(text, "cw") > 0, text .. " is not in the buffer")
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  return vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)[1].result
end

local function emitter(signal)
  return ('  (name: "🥕 trap", signal: "%s", value: 25),'):format(signal)
end

local folder = vim.fn.tempname() .. " é"
vim.fn.mkdir(folder)
vim.fn.writefile({ '(signals: [(name: "damage", payload: "int", description: "*Ouch*")])' }, folder .. "/a.signals.ron")
vim.fn.writefile({ "(emitters: [\r", emitter("damage") .. "\r", "])\r" }, folder .. "/b.signals.ron")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/b.signals.ron"))
local traps = vim.api.nvim_get_current_buf()

vim.fn.setline(2, emitter("damge"))
wait_for("the problem", function() return #vim.diagnostic.get(traps) == 1 end)
local problem = vim.diagnostic.get(traps)[1]
expect(vim.fn.getline(problem.lnum + 1):sub(problem.col + 1, problem.end_col), '"damge"')

put_cursor_on("damge")
expect(ask("completion").items[1].label, "damage")
vim.lsp.buf.code_action({ apply = true })
wait_for("the quick fix", function() return #vim.diagnostic.get(traps) == 0 end)
expect(vim.fn.getline(2), emitter("damage"))

put_cursor_on("damage")
expect(ask("hover").contents.value, "damage: signal, payload int\n\n*Ouch*")
vim.lsp.buf.rename("harm")
wait_for("the rename", function() return vim.fn.getline(2) == emitter("harm") end)

put_cursor_on("harm")
-- Neovim holds back the other buffer's change for a moment.
wait_for("the renamed signal", function() return #ask("definition") == 1 end)
vim.lsp.buf.definition()
wait_for("the definition", function() return vim.fn.expand("%:t") == "a.signals.ron" end)
expect(vim.fn.getline("."):sub(vim.fn.col(".")):match('^"%w+"'), '"harm"')
print("carrot lsp works in Neovim\n")
