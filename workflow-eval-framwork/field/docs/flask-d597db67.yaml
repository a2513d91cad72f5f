id: flask-d597db67
summary: 'The change removes `LocalStack`, and a doc still shows it.'
fixed_by: e0dad454810dd081947d3ca2ff376c5096185698
fixture:
  git: https://github.com/pallets/flask
  commit: 0b2f809f9b56861dae3ae5154d73b4afaf632a0a
setup:
  commit: d597db67ded68d4aedf42b9d1d4570573fb79cd6
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/api.rst
      no_longer_says: 'The internal :class:`~werkzeug.local.LocalStack`'
solution:
  patch:
    replace:
      - file: docs/api.rst
        old: 'The internal :class:`~werkzeug.local.LocalStack`'
        new: 'The internal stack'
