id: basic-memory-30499a9f
summary: 'The stdio server now routes by project, and the guide says that it is always local.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: 1ac65b944ce702573e770ccbb48e5168b45c6d95
setup:
  commit: 30499a9f6184ef15fc46a190529eeb6e30bc5062
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: AGENTS.md
      no_longer_says: '(`basic-memory mcp`) automatically uses local routing'
solution:
  patch:
    replace:
      - file: AGENTS.md
        old: '(`basic-memory mcp`) automatically uses local routing'
        new: '(`basic-memory mcp`) routes by project over stdio'
