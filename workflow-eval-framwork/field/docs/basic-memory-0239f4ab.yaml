id: basic-memory-0239f4ab
summary: 'Routing loses its global cloud step, and the agent guide still has it.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: 9259a7eb59be7aa8a72c3ec20d0740bd19ba9657
setup:
  commit: 0239f4abb44d42077144b8666ec3b53aa5fe8ba7
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: AGENTS.md
      no_longer_says: 'per-project cloud > global cloud'
solution:
  patch:
    replace:
      - file: AGENTS.md
        old: 'per-project cloud > global cloud'
        new: 'per-project cloud'
