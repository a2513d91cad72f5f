id: click-00883dd3
summary: 'The change removes `disable_unicode_literals_warning`, and a doc still shows it.'
fixed_by: a1d726b5a244a831533e4d27a5be3975288de698
fixture:
  git: https://github.com/pallets/click
  commit: 5cddd7f652a885c16e2e9154ab242f6730c3ea92
setup:
  commit: 00883dd3d0a29f68f375cab5e21cef0669941aba
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/python3.rst
      no_longer_says: 'disable_unicode_literals_warning'
solution:
  patch:
    replace:
      - file: docs/python3.rst
        old: 'disable_unicode_literals_warning'
        new: ''
