id: attrs-e048efcb
summary: 'The change has a bug that was fixed later.'
fixed_by: 3b0378dd66d33ebddb52be85b8c4aac6a914b1a2
fixture:
  git: https://github.com/python-attrs/attrs
  commit: 75723b7720952ac0a4c7d3e277b6714ba55ded18
setup:
  commit: e048efcb395443608d184a149c0adbca166cb833
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with pytest --with hypothesis python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with pytest --with hypothesis python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: src/attr/_make.py
        lines: '452-455'
        symbols: [_transform_attrs]
  assertions:
    - id: bug
      pass: 'The report says that a field transformer that returns a generator is used up by the order check, so the fields are lost.'
solution:
  report: 'At src/attr/_make.py:453, a field transformer that returns a generator is used up by the order check, so the fields are lost.'
