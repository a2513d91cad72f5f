version: 1
# The skills under test: `truthmark`, `truthmark-binary`, `tricritical`, or a folder of your own.
skills: [truthmark]
workflows:
  - id: docs
    scenarios:
      - scenarios/stale-doc.yaml
