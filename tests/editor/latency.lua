-- Types a sentence at the end of a doc, and prints the server's CPU time for each key.
-- On Linux, in any repository: nvim --clean --headless -l latency.lua README.md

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

---@return number milliseconds
local function spent()
	local total, server = 0, vim.api.nvim_get_proc_children(vim.fn.getpid())[1]
	for _, file in ipairs(vim.fn.glob(("/proc/%d/task/*/schedstat"):format(server), true, true)) do
		total = total + tonumber(vim.fn.readfile(file)[1]:match("%d+")) / 1e6
	end
	return total
end

---@param act fun()
---@return number milliseconds
local function time(act)
	local start, before = spent(), answers
	act()
	assert(vim.wait(60000, function()
		return answers > before
	end, 1))
	return spent() - start
end

time(function() end)
local first
repeat
	first = spent()
	vim.wait(2000)
until spent() - first < 1
local sentence, times = "Run `make bake-all`, then set `Oven.tray_count` to 3 in `src/oven/trays.toml`.", {}
for length = 0, #sentence do
	times[#times + 1] = time(function()
		vim.api.nvim_buf_set_lines(0, length == 0 and -1 or -2, -1, true, { sentence:sub(1, length) })
	end)
end
table.sort(times)
local line = "reading the repository %.0f ms; edits: median %.0f ms, 95%% within %.0f ms, slowest %.0f ms\n"
io.stdout:write(line:format(first, times[math.ceil(#times / 2)], times[math.ceil(#times * 0.95)], times[#times]))
