id: basic-memory-47126fbd
summary: 'The change makes no doc false.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: 346a519e21bb7d1ff0003146931ee72a49532628
setup:
  commit: 47126fbd52633fdad4a3cbf4da31ac11260c65ba
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  must_not_change: ['**/*.{md,mdx,rst}', '!**/CHANGE*.md']
