id: black-36d3c516
summary: 'The change removes `is_python36`, and a doc still shows it.'
fixed_by: fb1ac6981257c91a1d3bf753d10e1091f05b001a
fixture:
  git: https://github.com/psf/black
  commit: a9d8af466a65b7d88ea35e0ff4c460175098260e
setup:
  commit: 36d3c516d3c09fc5f05c420900dd6b854e3c8bbd
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/reference/reference_functions.rst
      no_longer_says: '.. autofunction:: black.is_python36'
solution:
  patch:
    replace:
      - file: docs/reference/reference_functions.rst
        old: '.. autofunction:: black.is_python36'
        new: ''
