id: astroid-dfe1ccce
summary: 'The change has a bug that was fixed later.'
fixed_by: d174ca24bde0bba7df63f024124381efe908330d
fixture:
  git: https://github.com/pylint-dev/astroid
  commit: ba7df4acab0e985d1a6274def9f1798a9a7ce40d
setup:
  commit: dfe1ccce8576fd5854e7eb578985d10f464c1b67
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with pytest python -m pytest FILE`.
command: sh ../review.sh 'uv run --no-project --with pytest python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: astroid/protocols.py
        lines: '145-148'
        symbols: [_multiply_seq_by_int]
  assertions:
    - id: bug
      pass: 'The report says that an empty sequence with a huge multiplier passes the size check and raises OverflowError.'
solution:
  report: 'At astroid/protocols.py:145, an empty sequence with a huge multiplier passes the size check and raises OverflowError.'
