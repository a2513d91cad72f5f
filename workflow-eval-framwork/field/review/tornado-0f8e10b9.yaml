id: tornado-0f8e10b9
summary: 'The change has a bug that was fixed later.'
fixed_by: d3e8181c6eb192bb3d83a5483f57ca936c726911
fixture:
  git: https://github.com/tornadoweb/tornado
  commit: 59536016e37704a1c47a3a0d262f46ceb6132c06
setup:
  commit: 0f8e10b9756dfa35b5a2345d0d5d978e1e09dc2b
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with pytest python -m pytest FILE`.
command: sh ../review.sh 'uv run --no-project --with pytest python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: tornado/web.py
        lines: '606-611, 651-663'
        symbols: [set_cookie]
  assertions:
    - id: bug
      pass: 'The report says that set_cookie no longer accepts keyword arguments in another letter case, such as HttpOnly.'
solution:
  report: 'At tornado/web.py:611, set_cookie no longer accepts keyword arguments in another letter case, such as HttpOnly.'
