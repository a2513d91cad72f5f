id: beads-00e5a8aa
summary: 'The change makes no doc false.'
fixture:
  git: https://github.com/steveyegge/beads
  commit: 41b43bbae700f9b382fbc5d3ea045ddecdf61f61
setup:
  commit: 00e5a8aae90d99e0a49dc6fb8e0e18c642d60ec7
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  must_not_change: ['**/*.{md,mdx,rst}', '!**/CHANGE*.md']
