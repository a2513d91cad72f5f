id: mypy-270a01d4
summary: 'The change has a bug that was fixed later.'
fixed_by: 1e0ee99ced387cd7ef3f8e18cbb886b73f68d84f
fixture:
  git: https://github.com/python/mypy
  commit: 4215dfd70bebe89140b63b391036e3cd491f80b2
setup:
  commit: 270a01d44cdf5f27b8e8328e94452b2a5332a5a2
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with-requirements mypy-requirements.txt --with pytest-xdist --with filelock --with lxml python -m pytest -n0 -o python_functions=test FILE`.
command: sh ../review.sh 'uv run --no-project --with-requirements mypy-requirements.txt --with pytest-xdist --with filelock --with lxml python -m pytest -n0 -o python_functions=test {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: mypy/checker.py
        lines: '4404-4420'
        symbols: [check_lvalue]
  assertions:
    - id: bug
      pass: 'The report says that a variable whose type is still a partial type is treated as if it had a type already.'
solution:
  report: 'At mypy/checker.py:4411, a variable whose type is still a partial type is treated as if it had a type already.'
