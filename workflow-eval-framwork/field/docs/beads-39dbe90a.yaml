id: beads-39dbe90a
summary: 'The version script becomes a stub, and the instructions say that it updates every file.'
fixture:
  git: https://github.com/steveyegge/beads
  commit: d1722d9204c809e33a75f3592c9c0ca74e505c28
setup:
  commit: 39dbe90ade79072ae59a5f090373d56b31d45025
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: .github/copilot-instructions.md
      no_longer_says: '--commit` - Update all version files atomically'
solution:
  patch:
    replace:
      - file: .github/copilot-instructions.md
        old: '--commit` - Update all version files atomically'
        new: '--commit` - Deprecated'
