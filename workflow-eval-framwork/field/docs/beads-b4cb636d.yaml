id: beads-b4cb636d
summary: 'Ids now start at three characters, and the README says four.'
fixture:
  git: https://github.com/steveyegge/beads
  commit: add5599d7e47d2f708240ec7b8d82ca8766d5502
setup:
  commit: b4cb636d92c0803c84090355c24e8e59e6d8e3ca
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: README.md
      no_longer_says: '0-500 issues:** 4-character hashes'
solution:
  patch:
    replace:
      - file: README.md
        old: 'issues:** 4-character hashes'
        new: 'issues:** 3-character hashes'
