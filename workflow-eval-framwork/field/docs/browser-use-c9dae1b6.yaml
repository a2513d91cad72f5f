id: browser-use-c9dae1b6
summary: 'The change makes no doc false.'
fixture:
  git: https://github.com/browser-use/browser-use
  commit: f0aa3a8bb03779c71a5aa262d389e3bfe6b77cdc
setup:
  commit: c9dae1b6bf0aaf7f38b90758670c932fe68730b5
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  must_not_change: ['**/*.{md,mdx,rst}', '!**/CHANGE*.md']
