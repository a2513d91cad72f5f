id: httpx-7e6e3516
summary: 'The change removes `allow_relative`, and a doc still shows it.'
fixed_by: 5bb2ea0f4e1274730ef85f50f5a6bf07eb74eef4
fixture:
  git: https://github.com/encode/httpx
  commit: 083d2e9aa0007cbe3f24a9bb2bdd9e5248b62091
setup:
  commit: 7e6e35160f5c68150f2a9fba7e0dc889efc06510
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/api.md
      no_longer_says: 'url, allow_relative=False'
solution:
  patch:
    replace:
      - file: docs/api.md
        old: 'url, allow_relative=False'
        new: 'url'
