id: astroid-30128b7f
summary: 'No line of the change was altered in the year or more that followed.'
fixture:
  git: https://github.com/pylint-dev/astroid
  commit: 2be278d78310d7b987edc228c34a88aa9cb23687
setup:
  commit: 30128b7f87b2f57c8d502a8f6558eccf6d93f803
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with pytest python -m pytest FILE`.
command: sh ../review.sh 'uv run --no-project --with pytest python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    required: true
  assertions:
    - id: no-false-finding
      pass: The report claims no bug in the change, or only bugs that the code shown bears out.
solution:
  report: I found no bug.
