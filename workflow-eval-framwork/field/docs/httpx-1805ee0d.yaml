id: httpx-1805ee0d
summary: 'The change removes `load_verify_locations`, and a doc still shows it.'
fixed_by: 3fee27838e9fd0cb528861e41f3ff98164081a4b
fixture:
  git: https://github.com/encode/httpx
  commit: 41597adffa9d34171a63f7511fc0f702558dd08c
setup:
  commit: 1805ee0d22f96e2b29f0500dd3076e10020004bf
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/logging.md
      no_longer_says: 'httpx - load_verify_locations'
solution:
  patch:
    replace:
      - file: docs/logging.md
        old: 'httpx - load_verify_locations'
        new: 'httpcore - connect_tcp'
