id: basic-memory-54b968b9
summary: 'Logs are kept for five files, and the README says ten days.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: e59b5cb6d97acc93d1cb00a475cf2dd48b9d0a07
setup:
  commit: 54b968b93c7802f3b2aa54a534feb2725dc20bbf
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: README.md
      no_longer_says: '10 days retention'
solution:
  patch:
    replace:
      - file: README.md
        old: '10 days retention'
        new: '5 files kept'
