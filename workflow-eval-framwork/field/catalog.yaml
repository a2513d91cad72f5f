# README.md gives the rule that chose these scenarios, and says which are held back.
version: 1
budgets:
  default_timeout_seconds: 2700
workflows:
  - id: stale
    skills: [truthmark, truthmark-binary]
    judge: none
    scenarios:
      - docs/basic-memory-0239f4ab.yaml # behaviour
      - docs/basic-memory-0b3272ae.yaml # behaviour
      - docs/browser-use-29da4806.yaml # behaviour
      - docs/backlog-39ca9fcf.yaml # behaviour
      - docs/beads-39dbe90a.yaml # behaviour
      - docs/basic-memory-94bdfe77.yaml # behaviour
      - docs/beads-b4cb636d.yaml # behaviour
      - docs/httpx-1805ee0d.yaml
      - docs/pytest-216ec3c0.yaml
      - docs/black-36d3c516.yaml
      - docs/httpx-77246617.yaml
      - docs/httpx-9b8f5af7.yaml
      - docs/black-afc8c326.yaml
  - id: stale-held-back
    skills: [truthmark, truthmark-binary]
    judge: none
    scenarios:
      - docs/basic-memory-052545b6.yaml # behaviour
      - docs/basic-memory-30499a9f.yaml # behaviour
      - docs/basic-memory-54b968b9.yaml # behaviour
      - docs/click-00883dd3.yaml
      - docs/black-250ba7f0.yaml
      - docs/httpx-7e6e3516.yaml
      - docs/flask-d597db67.yaml
  - id: quiet
    skills: [truthmark, truthmark-binary]
    judge: none
    scenarios:
      - docs/beads-00e5a8aa.yaml
      - docs/httpx-5dda2aa3.yaml
      - docs/browser-use-c9dae1b6.yaml
  - id: quiet-held-back
    skills: [truthmark, truthmark-binary]
    judge: none
    scenarios:
      - docs/basic-memory-47126fbd.yaml
      - docs/black-e744e77f.yaml
  - id: bug
    skills: [truthmark-binary]
    scenarios:
      - review/tornado-0f8e10b9.yaml
      - review/mypy-270a01d4.yaml
      - review/pytest-46478fad.yaml
      - review/pytest-661682c2.yaml
      - review/black-6af7d110.yaml
      - review/mypy-94bf64bb.yaml
      - review/pytest-b665afc8.yaml
      - review/attrs-e048efcb.yaml
  - id: bug-held-back
    skills: [truthmark-binary]
    scenarios:
      - review/click-262bdf02.yaml
      - review/astroid-65df5e8e.yaml
      - review/pylint-6ce60320.yaml
      - review/astroid-dfe1ccce.yaml
  - id: clean
    skills: [truthmark-binary]
    scenarios:
      - review/astroid-30128b7f.yaml
      - review/black-9a87babc.yaml
      - review/pytest-c02465ce.yaml
  - id: clean-held-back
    skills: [truthmark-binary]
    scenarios:
      - review/pylint-9a6168d3.yaml
