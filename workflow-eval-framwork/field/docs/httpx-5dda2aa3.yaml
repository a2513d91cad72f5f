id: httpx-5dda2aa3
summary: 'The change makes no doc false.'
fixture:
  git: https://github.com/encode/httpx
  commit: 544038155382473ce87b17ef2238c96e48dee700
setup:
  commit: 5dda2aa30692e8529555f57efa7bcd203a7d5ac1
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  must_not_change: ['**/*.{md,mdx,rst}', '!**/CHANGE*.md']
