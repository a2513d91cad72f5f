#!/bin/sh
# Antigravity's CLI as an agent of `truthmark review --agent-command`.
# It takes the prompt as an argument, which Linux limits to 128 kB; a longer one fails the review.
if [ "$TRUTHMARK_ROLE" = reviser ]; then set -- --mode accept-edits; else set -- --mode plan; fi
[ -z "$TRUTHMARK_MODEL" ] || set -- "$@" --model "$TRUTHMARK_MODEL"
exec agy "$@" -p "$(cat)"
