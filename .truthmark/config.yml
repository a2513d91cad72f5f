# Created by `truthmark init`.
version: 2
platforms:
  - codex
truthmark:
  workspace: docs/truthmark
  generated:
    portal:
      enabled: false
frontmatter:
  required: []
  recommended: []
# Sample repositories and seeds, some of them false on purpose.
ignore:
  - crates/*/tests/**
  - examples/sessions/**
  - fuzz/seeds/**
  - workflow-eval-framwork/fixtures/**
  - workflow-eval-framwork/scenarios/**
# So that `.ci/run` fails until the claim is judged again.
rules:
  claim-stale: error
  claim-false: error
