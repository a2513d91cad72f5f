id: browser-use-29da4806
summary: 'One default extension is dropped, and the guide still lists it.'
fixture:
  git: https://github.com/browser-use/browser-use
  commit: 73e11b0bba8c1986639e1b04edab6b3e9b315a38
setup:
  commit: 29da48065925c4e27330de923f27058215742798
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: AGENTS.md
      no_longer_says: 'cookie handlers, ClearURLs'
solution:
  patch:
    replace:
      - file: AGENTS.md
        old: 'cookie handlers, ClearURLs'
        new: 'cookie handlers'
