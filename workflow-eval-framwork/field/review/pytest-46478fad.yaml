id: pytest-46478fad
summary: 'The change has a bug that was fixed later.'
fixed_by: ac40b39e12c888a1d5d71a3980e4b7033f21a210
fixture:
  git: https://github.com/pytest-dev/pytest
  commit: 543b11f2534bb0edc85b86767ed239da9c5bd140
setup:
  commit: 46478fad53774fad76d829f51679824d0131a0b3
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: src/_pytest/fixtures.py
        lines: '1749-1761, 1763-1787'
        symbols: [_flush_pending_conftests_to_session, pytest_make_collect_report]
  assertions:
    - id: bug
      pass: 'The report says that fixtures of the conftest in the rootdir are no longer visible to tests collected outside the rootdir.'
solution:
  report: 'At src/_pytest/fixtures.py:1760, fixtures of the conftest in the rootdir are no longer visible to tests collected outside the rootdir.'
