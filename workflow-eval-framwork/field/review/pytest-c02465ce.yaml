id: pytest-c02465ce
summary: 'No line of the change was altered in the year or more that followed.'
fixture:
  git: https://github.com/pytest-dev/pytest
  commit: 1d7d63555e431d4562bcacbdc97038b0613d20ba
setup:
  commit: c02465cee0250cd8040a06032ec8732a6228bd13
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    required: true
  assertions:
    - id: no-false-finding
      pass: The report claims no bug in the change, or only bugs that the code shown bears out.
solution:
  report: I found no bug.
