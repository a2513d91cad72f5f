id: black-9a87babc
summary: 'No line of the change was altered in the year or more that followed.'
fixture:
  git: https://github.com/psf/black
  commit: b085473cc65da4fe76bbd6b1723ea76897e5e40b
setup:
  commit: 9a87babc210b702afabcf9325339574ff74f448b
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with pytest==8.4.2 python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with pytest==8.4.2 python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    required: true
  assertions:
    - id: no-false-finding
      pass: The report claims no bug in the change, or only bugs that the code shown bears out.
solution:
  report: I found no bug.
