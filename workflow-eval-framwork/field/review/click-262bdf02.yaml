id: click-262bdf02
summary: 'The change has a bug that was fixed later.'
fixed_by: 93c6966eb3a575c2b600434d1cc9f4b3aee505ac
fixture:
  git: https://github.com/pallets/click
  commit: cfa6f4ad3e0078db43f866246b483544afa33ed3
setup:
  commit: 262bdf02288daf9a37b9e815b44acafd62b5c6fe
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with-editable . --with pytest python -m pytest FILE`.
command: sh ../review.sh 'uv run --no-project --with-editable . --with pytest python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: src/click/testing.py
        lines: '119-125, 351, 360'
        symbols: [__next__, hidden_input, visible_input]
  assertions:
    - id: bug
      pass: 'The report says that iterating over stdin as a file now raises EOFError at its end, which aborts the command.'
solution:
  report: 'At src/click/testing.py:119, iterating over stdin as a file now raises EOFError at its end, which aborts the command.'
