id: httpx-9b8f5af7
summary: 'The change removes `ResponseClosed`, and a doc still shows it.'
fixed_by: 7d3a5347a9717169c00c73b71ba7c560e9a04443
fixture:
  git: https://github.com/encode/httpx
  commit: 6a99f6f2b3a638719f70200de9983f80d618ee1c
setup:
  commit: 9b8f5af7596ab2208375a4d26b5b585d51b82b01
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/exceptions.md
      no_longer_says: '* ResponseClosed'
solution:
  patch:
    replace:
      - file: docs/exceptions.md
        old: '* ResponseClosed'
        new: '* StreamClosed'
