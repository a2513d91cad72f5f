id: black-6af7d110
summary: 'The change has a bug that was fixed later.'
fixed_by: 836acad86371578527408a4c8f968cde1302e130
fixture:
  git: https://github.com/psf/black
  commit: f03ee113c9f3dfeb477f2d4247bfb7de2e5f465c
setup:
  commit: 6af7d1109693c4ad3af08ecbc34649c232b47a6d
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with pytest==8.4.2 python -m pytest FILE`.
command: sh ../review.sh 'env SETUPTOOLS_SCM_PRETEND_VERSION=99.0 uv run --no-project --with-editable . --with pytest==8.4.2 python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: src/black/parsing.py
        lines: '225-230'
        symbols: [_stringify_ast]
  assertions:
    - id: bug
      pass: 'The report says that a standalone string that Black reformats, but that is not directly in a function, class or module, now fails the safety check.'
solution:
  report: 'At src/black/parsing.py:225, a standalone string that Black reformats, but that is not directly in a function, class or module, now fails the safety check.'
