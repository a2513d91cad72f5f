id: pytest-216ec3c0
summary: 'The change removes `PytestUnhandledCoroutineWarning`, and a doc still shows it.'
fixed_by: 29490af255630b3e4c949e50c3ead1756820707c
fixture:
  git: https://github.com/pytest-dev/pytest
  commit: 45c2ffb635ad228fdb24d3f8feb35c383a3dbdf3
setup:
  commit: 216ec3c0ba87b50af11a3fd6f633b69105a7708e
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: doc/en/reference/reference.rst
      no_longer_says: '.. autoclass:: pytest.PytestUnhandledCoroutineWarning'
solution:
  patch:
    replace:
      - file: doc/en/reference/reference.rst
        old: '.. autoclass:: pytest.PytestUnhandledCoroutineWarning'
        new: ''
