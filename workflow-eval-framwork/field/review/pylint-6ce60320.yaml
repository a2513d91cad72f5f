id: pylint-6ce60320
summary: 'The change has a bug that was fixed later.'
fixed_by: 4cc98be8b7786dbc6692493fe9cedb8585af5518
fixture:
  git: https://github.com/pylint-dev/pylint
  commit: 7be0b8f0c17a49046a2a81829992dbfa2a99e9d5
setup:
  commit: 6ce60320a4a369323650f2d4babd57955752e411
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with-editable . --with pytest python -m pytest -W ignore FILE`.
command: sh ../review.sh 'uv run --no-project --with-editable . --with pytest python -m pytest -W ignore {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: pylint/checkers/imports.py
        lines: '325, 462-470'
        symbols: [_isort_config]
  assertions:
    - id: bug
      pass: 'The report says that the isort config is built before the options are parsed, so the configured known modules are ignored.'
solution:
  report: 'At pylint/checkers/imports.py:325, the isort config is built before the options are parsed, so the configured known modules are ignored.'
