name: Eval

# A run spends tokens, so only a person starts it.
on:
  workflow_dispatch:
    inputs:
      catalog:
        description: The catalog
        type: choice
        options:
          - workflow-eval-framwork/catalog.yaml
          - workflow-eval-framwork/field/catalog.yaml
      only:
        description: Workflows or scenarios, separated by commas; blank for all
      arms:
        description: Arms, separated by commas
        default: no-skill,candidate
      repeat:
        description: Trials for each scenario and arm
        default: "3"
      agent-model:
        description: The agent's model
        default: sonnet
      judge-model:
        description: The judge's model
        default: opus

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: cargo build --locked --release -p truthmark -p truthmark-eval
      - uses: actions/upload-artifact@v6
        with:
          name: binaries
          path: |
            target/release/truthmark
            target/release/truthmark-eval

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: binaries
          path: bin
      - run: chmod +x bin/* && echo "$PWD/bin" >> "$GITHUB_PATH"
      - run: npm install --global @anthropic-ai/claude-code
      - run: pipx install uv
      - name: Run one shard
        env:
          CATALOG: ${{ inputs.catalog }}
          ONLY: ${{ inputs.only }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ARMS: ${{ inputs.arms }}
          REPEAT: ${{ inputs.repeat }}
          AGENT_MODEL: ${{ inputs.agent-model }}
          JUDGE_MODEL: ${{ inputs.judge-model }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # The runner is thrown away, so it is the sandbox. The verdict is the merge's to give.
        run: |
          truthmark-eval --catalog "$CATALOG" ${ONLY:+--only "$ONLY"} --output results \
            --host claude-code --agent-model "$AGENT_MODEL" --allow-unsandboxed \
            --judge-host claude-code --judge-model "$JUDGE_MODEL" --require-usage \
            --arm "$ARMS" --repeat "$REPEAT" --shard "$SHARD" --jobs 2 \
            || test -f results/audit.json
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: results/audit.json

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v7
      - run: chmod +x binaries/* && binaries/truthmark-eval merge shard-* --output results
      - if: always()
        run: sed '/^## Evidence for review$/,$d' results/final-report.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: results
          path: results
