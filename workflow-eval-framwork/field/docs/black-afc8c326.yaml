id: black-afc8c326
summary: 'The change removes `should_split_body_explode`, and a doc still shows it.'
fixed_by: fe4a9d6bee21c471139e07fa27b464187477556c
fixture:
  git: https://github.com/psf/black
  commit: 306a513137ec93a5053d415319e24bd4057d4045
setup:
  commit: afc8c326bf97ce7a22e8fc0b8cc5ced1586ef022
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/reference/reference_functions.rst
      no_longer_says: 'black.should_split_body_explode'
solution:
  patch:
    replace:
      - file: docs/reference/reference_functions.rst
        old: 'black.should_split_body_explode'
        new: 'black.should_split_line'
