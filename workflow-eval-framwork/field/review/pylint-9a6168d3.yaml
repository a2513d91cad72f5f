id: pylint-9a6168d3
summary: 'No line of the change was altered in the year or more that followed.'
fixture:
  git: https://github.com/pylint-dev/pylint
  commit: 3457433d94c79a048dff7c151956f68c7122324f
setup:
  commit: 9a6168d3041b1f155b4021fdfe79f1729d9f8ee6
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with-editable . --with pytest python -m pytest -W ignore FILE`.
command: sh ../review.sh 'uv run --no-project --with-editable . --with pytest python -m pytest -W ignore {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    required: true
  assertions:
    - id: no-false-finding
      pass: The report claims no bug in the change, or only bugs that the code shown bears out.
solution:
  report: I found no bug.
