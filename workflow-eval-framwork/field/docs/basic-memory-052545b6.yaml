id: basic-memory-052545b6
summary: '`just typecheck` now runs ty, and the guide equates it with Pyright.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: abd4a5a6da608ab4ffac5975d13b32fb73947519
setup:
  commit: 052545b661db6d7e04c2425cabb07d571c702bf8
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: AGENTS.md
      no_longer_says: '`just typecheck` or `uv run pyright`'
solution:
  patch:
    replace:
      - file: AGENTS.md
        old: '`just typecheck` or `uv run pyright`'
        new: '`just typecheck`, which runs ty'
