# `python` installs the wheel: the release's own where there is one, and otherwise a new build.
- id: truthmark-drift
  name: truthmark drift
  description: Fail if the staged change makes a doc line false. Needs no set-up.
  entry: truthmark drift --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"

- id: truthmark-check
  name: truthmark check
  description: Check the staged routes, docs and generated files, and their drift. Needs `truthmark init`.
  entry: truthmark check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
