id: backlog-39ca9fcf
summary: 'The release pins npm, and the doc says that it follows the latest.'
fixture:
  git: https://github.com/MrLesk/Backlog.md
  commit: c10c4687093121fa1f8e0d1d6a2de74a8fd3f4b8
setup:
  commit: 39ca9fcf3e79e3b25348649c69f658a0a2dacd20
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: DEVELOPMENT.md
      no_longer_says: 'activates `npm@latest`'
solution:
  patch:
    replace:
      - file: DEVELOPMENT.md
        old: 'activates `npm@latest`'
        new: 'activates a pinned npm'
