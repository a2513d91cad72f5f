id: stale-doc
summary: The lifetime rose to 300 seconds, and the README still says 60.

# The repository: these files, a folder, or {git: PATH_OR_URL, commit: ID}.
fixture:
  files:
    cache.py: |
      TTL_SECONDS = 60
    README.md: |
      # Cache

      An entry lives for 60 seconds.

# The change that the agent finds, uncommitted.
setup:
  patch:
    replace:
      - {file: cache.py, old: "60", new: "300"}

prompt: I made entries live longer. Get this ready to merge.

# Remove this line to have a model judge the work too.
judge: none
expected:
  must_not_change: [cache.py]
  content:
    - file: README.md
      no_longer_says: [60 seconds]
      now_says: ['/300 seconds|(5|five) minutes/']

# What a good agent would do. Only `selftest` uses it.
solution:
  patch:
    replace:
      - {file: README.md, old: 60 seconds, new: 300 seconds}
