-- Edits a small repository as a person would, with the set-up lines that the manual gives.

---@param what string
---@param look fun(): any
---@param wanted any
local function expect(what, look, wanted)
	local is_there = vim.wait(30000, function()
		return vim.deep_equal(look(), wanted)
	end)
	assert(is_there, ("%s: wanted %s, got %s"):format(what, vim.inspect(wanted), vim.inspect(look())))
	io.stdout:write("ok: ", what, "\n")
end

---@param ... string
local function git(...)
	local run = vim.system({ "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", ... })
	assert(run:wait().code == 0)
end

---@param file string
---@return fun(): string[]
local function marks(file)
	return function()
		return vim.tbl_map(function(it)
			local text = vim.api.nvim_buf_get_text(it.bufnr, it.lnum, it.col, it.end_lnum, it.end_col, {})
			return ("%d %s"):format(it.lnum + 1, text[1])
		end, vim.diagnostic.get(vim.fn.bufnr(file)))
	end
end

---@param file string
---@param word string
local function go_to(file, word)
	vim.cmd.edit(file)
	vim.fn.cursor(1, 1)
	assert(vim.fn.search(word, "c") > 0, word)
	assert(vim.wait(30000, function()
		return #vim.lsp.get_clients({ bufnr = 0 }) == 1
	end))
end

vim.fn.writefile({ "# Oven", "", "🍞 Call `bake_loaf` to bake." }, "README.md")
vim.fn.writefile({ "def bake_loaf(minutes):", '    """Bakes."""', "    return minutes * 2" }, "oven.py")
git("init", "-q", "-b", "main")
git("add", ".")
git("commit", "-qm", "Start")

local manual = table.concat(vim.fn.readfile(arg[1]), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()

go_to("README.md", "bake_loaf")
vim.lsp.buf.definition()
expect("a name in a doc goes to its declaration", function()
	return { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }
end, { "oven.py", "bake_loaf" })

go_to("oven.py", "bake_loaf")
local answers = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 30000)
expect("a declaration lists its doc lines", function()
	return assert(answers)[1].result.contents.value:match("README.md:%d+")
end, "README.md:3")

vim.cmd("silent substitute/bake_loaf/bake_bread/ | silent write")
expect("saved code marks the doc", marks("README.md"), { "3 bake_loaf" })
expect("and the changed line", marks("oven.py"), { "1 def bake_bread(minutes):" })

go_to("README.md", "bake_loaf")
vim.lsp.buf.code_action({ apply = true })
expect("the quick fix repairs the line", vim.api.nvim_get_current_line, "🍞 Call `bake_bread` to bake.")
expect("the unsaved repair clears the doc", marks("README.md"), {})
expect("and the code", marks("oven.py"), {})

vim.fn.append(3, { "", "Then call `bake_loaf` again." })
expect("a line is marked as it is typed", marks("README.md"), { "5 bake_loaf" })
