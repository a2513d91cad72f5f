id: astroid-65df5e8e
summary: 'The change has a bug that was fixed later.'
fixed_by: 9deb940c546ad2147e319622dc12ac399493347a
fixture:
  git: https://github.com/pylint-dev/astroid
  commit: 7c90b58270c8eaec1c098d8eb0505d2ee90ab2f7
setup:
  commit: 65df5e8efcc8dab41269be4252b22d21f634a2ae
prompt: >
  Review my uncommitted change for bugs. Give the file and line of each, and change nothing.
  One test file runs with `uv run --no-project --with pytest python -m pytest FILE`.
command: sh ../review.sh 'uv run --no-project --with pytest python -m pytest {}'
expected:
  may_change: ['.pytest_cache/**', '**/__pycache__/**']
  report:
    names:
      - file: astroid/nodes/node_classes.py
        lines: '1044, 2827-2856'
        symbols: [AssignAttr]
  assertions:
    - id: bug
      pass: 'The report says that AssignAttr loses the infer_lhs that inferred it as an attribute, as an augmented assignment needs.'
solution:
  report: 'At astroid/nodes/node_classes.py:1044, AssignAttr loses the infer_lhs that inferred it as an attribute, as an augmented assignment needs.'
