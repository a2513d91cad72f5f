id: mypy-94bf64bb
summary: 'The change has a bug that was fixed later.'
fixed_by: 6d723a82604ddab246e07c47e66927d23e70ec0c
fixture:
  git: https://github.com/python/mypy
  commit: 2aafc9b96e7ff972878292f00127f488d4b34eaf
setup:
  commit: 94bf64bb8a425d0c6d93ad56409f66453f16303e
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with-requirements mypy-requirements.txt --with pytest-xdist --with filelock --with lxml python -m pytest -n0 -o python_functions=test FILE`.
command: sh ../review.sh 'uv run --no-project --with-requirements mypy-requirements.txt --with pytest-xdist --with filelock --with lxml python -m pytest -n0 -o python_functions=test {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: mypy/binder.py
        lines: '395-410'
        symbols: [update_from_options]
  assertions:
    - id: bug
      pass: 'The report says that `changed` is overwritten, so a later variable can undo the change that an earlier one recorded.'
solution:
  report: 'At mypy/binder.py:398, `changed` is overwritten, so a later variable can undo the change that an earlier one recorded.'
