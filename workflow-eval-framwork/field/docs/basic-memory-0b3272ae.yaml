id: basic-memory-0b3272ae
summary: 'The mount commands go, and the agent guide still offers the feature.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: a7d7cc5ee6efa861b28acf5edb3669cb2492ebc9
setup:
  commit: 0b3272ae6e92d76ce136cff0dea9d8cbbbe07813
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: CLAUDE.md
      no_longer_says: 'Mount/unmount cloud storage'
solution:
  patch:
    replace:
      - file: CLAUDE.md
        old: 'Mount/unmount cloud storage'
        new: 'Sync cloud storage'
