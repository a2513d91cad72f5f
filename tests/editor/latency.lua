-- Types a sentence at the end of a doc, and prints how long the server takes to answer each key.
-- In any repository: nvim --clean --headless -l latency.lua README.md

local answers = 0
vim.cmd.edit(arg[1])
vim.lsp.start({
	cmd = { "truthmark", "lsp" },
	root_dir = vim.fn.getcwd(),
	flags = { debounce_text_changes = 0 },
	handlers = {
		["textDocument/publishDiagnostics"] = function(_, result)
			answers = answers + (result.uri == vim.uri_from_bufnr(0) and 1 or 0)
		end,
	},
})

---@param act fun()
---@return number milliseconds
local function time(act)
	local start, before = vim.uv.hrtime(), answers
	act()
	assert(vim.wait(60000, function()
		return answers > before
	end, 1))
	return (vim.uv.hrtime() - start) / 1e6
end

local first = time(function() end)
vim.wait(3000)
local sentence, times = "Run `make bake-all`, then set `Oven.tray_count` to 3 in `src/oven/trays.toml`.", {}
for length = 0, #sentence do
	times[#times + 1] = time(function()
		vim.api.nvim_buf_set_lines(0, length == 0 and -1 or -2, -1, true, { sentence:sub(1, length) })
	end)
end
table.sort(times)
local line = "first answer %.0f ms; edits: median %.0f ms, 95%% within %.0f ms, slowest %.0f ms\n"
io.stdout:write(line:format(first, times[math.ceil(#times / 2)], times[math.ceil(#times * 0.95)], times[#times]))
