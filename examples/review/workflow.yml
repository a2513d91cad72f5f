# Reviews each push to a pull request. Copy it to .github/workflows/, and set OWNER, PROVE and the
# step that installs your dependencies.
#
# `pull_request_target` runs this file as the base has it, with secrets. So nothing here may run a
# fork's code: the tools are installed before the checkout, and a fork gets no `--prove`.
name: review
on:
  pull_request_target:
    types: [opened, reopened, synchronize]
permissions:
  contents: read
  pull-requests: write
jobs:
  review:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.ref }}
      BEFORE: ${{ github.event.before }}
      NUMBER: ${{ github.event.pull_request.number }}
      IS_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
      PROVE: npx vitest run {}
      # With true, a run speaks only of the last push, so it can no longer gate a merge.
      ONLY_NEW: false
    steps:
      - run: |
          cargo install --locked --git https://github.com/OWNER/truthmark truthmark
          npm install --global @anthropic-ai/claude-code
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - if: env.IS_FORK == 'false'
        run: npm ci
      - id: threads
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # shellcheck disable=SC2016
          gh api graphql --paginate -F number="$NUMBER" \
            -f owner="${GITHUB_REPOSITORY%/*}" -f name="${GITHUB_REPOSITORY#*/}" -f query='
            query($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
              repository(owner: $owner, name: $name) { pullRequest(number: $number) {
                reviewThreads(first: 100, after: $endCursor) {
                  nodes { isResolved isOutdated path line diffSide comments(first: 1) { nodes { body } } }
                  pageInfo { hasNextPage endCursor }
            } } } }' >"$RUNNER_TEMP/threads.json"
      - id: review
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          set -- --base "origin/$BASE" --dismissed "$RUNNER_TEMP/threads.json"
          if [ "$IS_FORK" = false ]; then set -- "$@" --prove "$PROVE"; fi
          if [ "$ONLY_NEW" = true ] && git cat-file -e "$BEFORE^{commit}" 2>/dev/null; then
            set -- "$@" --since "$BEFORE"
          fi
          truthmark review --host claude-code --format github-review "$@" >"$RUNNER_TEMP/review.json"
      - id: post
        if: ${{ !cancelled() && steps.review.outcome != 'skipped' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh api "repos/$GITHUB_REPOSITORY/pulls/$NUMBER/reviews" --input - <"$RUNNER_TEMP/review.json"
