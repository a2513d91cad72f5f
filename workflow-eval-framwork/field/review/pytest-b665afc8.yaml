id: pytest-b665afc8
summary: 'The change has a bug that was fixed later.'
fixed_by: f36b07a432100b55e4c0fd768b1d9339dd7c3415
fixture:
  git: https://github.com/pytest-dev/pytest
  commit: 09d01042fe6ee88b667b8b854d10bce12f69aacb
setup:
  commit: b665afc848a83f7498b9a52c467ec255bbd208a1
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: src/_pytest/config/__init__.py
        lines: '605-616'
        symbols: [_set_initial_conftests]
  assertions:
    - id: bug
      pass: 'The report says that with no path that exists among the arguments, the conftests in the test* folders of the invocation directory are no longer loaded at the start.'
solution:
  report: 'At src/_pytest/config/__init__.py:605, with no path that exists among the arguments, the conftests in the test* folders of the invocation directory are no longer loaded at the start.'
