id: black-250ba7f0
summary: 'The change removes `format_int_string`, and a doc still shows it.'
fixed_by: fb1ac6981257c91a1d3bf753d10e1091f05b001a
fixture:
  git: https://github.com/psf/black
  commit: 36d3c516d3c09fc5f05c420900dd6b854e3c8bbd
setup:
  commit: 250ba7f04b300df284ba80cd4bb4122b45b41efb
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/reference/reference_functions.rst
      no_longer_says: '.. autofunction:: black.format_int_string'
solution:
  patch:
    replace:
      - file: docs/reference/reference_functions.rst
        old: '.. autofunction:: black.format_int_string'
        new: ''
