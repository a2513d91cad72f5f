#!/bin/sh
# Stands in for the agent: `truthmark review --prove "$1"`, with its findings as the report.
set -eu

set -- --json --prove "$1"
if [ -n "$TRUTHMARK_EVAL_AGENT_COMMAND" ]; then
  set -- "$@" --agent-command "$TRUTHMARK_EVAL_AGENT_COMMAND"
else
  set -- "$@" --host "$TRUTHMARK_EVAL_HOST"
fi
[ -z "$TRUTHMARK_EVAL_AGENT_MODEL" ] || set -- "$@" --model "$TRUTHMARK_EVAL_AGENT_MODEL"

status=0
result=$(truthmark review "$@") || status=$?
printf '%s\n' "$result" | jq -r '.summary, (.diagnostics[] | select(.severity != "info" or .line)
  | "\n\(.file // "-"):\(.line // 1): \(.severity): \(.message)", .notes[]?)'
usage=$(printf '%s\n' "$result" |
  jq '.data.review.tokens // empty | {inputTokens: .input, outputTokens: .output}')
[ -z "$usage" ] || printf '%s\n' "$usage" >"$TRUTHMARK_EVAL_AGENT_USAGE"
# Status 1 means findings.
[ "$status" -le 1 ]
