id: pytest-661682c2
summary: 'The change has a bug that was fixed later.'
fixed_by: d72943a57266ef368fb3498a3fd136cbf1c7aee6
fixture:
  git: https://github.com/pytest-dev/pytest
  commit: 37acc4fcc37ccbc3a0a4dd6763521b3415424b63
setup:
  commit: 661682c25a9ff844a66ebd9b95d9925b8c4b65c8
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with hypothesis --with xmlschema python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: src/_pytest/config/__init__.py
        lines: '152-157'
        symbols: []
  assertions:
    - id: bug
      pass: 'The report says that the short flag -V no longer shows the version.'
solution:
  report: 'At src/_pytest/config/__init__.py:152, the short flag -V no longer shows the version.'
