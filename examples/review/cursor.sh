#!/bin/sh
# Cursor's CLI as an agent of `truthmark review --agent-command`. The prompt arrives on its input.
if [ "$TRUTHMARK_ROLE" = reviser ]; then set -- --force; else set -- --mode ask; fi
[ -z "$TRUTHMARK_MODEL" ] || set -- "$@" --model "$TRUTHMARK_MODEL"
exec agent -p --trust --output-format text "$@"
