id: basic-memory-94bdfe77
summary: 'The runtime mode can now be cloud, and the architecture page says that it cannot.'
fixture:
  git: https://github.com/basicmachines-co/basic-memory
  commit: 4791e1968574a62371f1ba47abfb272b6c7da4ac
setup:
  commit: 94bdfe77e480913a2599d7d4b13229849600e63e
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/ARCHITECTURE.md
      no_longer_says: 'TEST > LOCAL'
solution:
  patch:
    replace:
      - file: docs/ARCHITECTURE.md
        old: '**TEST > LOCAL**'
        new: '**TEST > CLOUD > LOCAL**'
