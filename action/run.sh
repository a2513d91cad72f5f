#!/usr/bin/env bash
# Finds the change that the event stands for, fetches what it needs, then runs truthmark.
set -euo pipefail

did_not_run() {
  echo "::error title=truthmark::Did not run: $1"
  exit 2
}
is_commit() { git rev-parse -q --verify --end-of-options "$1^{commit}" >/dev/null; }
is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
fetch() { git fetch -q --no-tags --no-recurse-submodules "$@"; }

# Sets `base` to the commit that a ref names, and fetches history down to its merge base.
resolve() {
  # In `origin/main~1`, only `origin/main` can be fetched.
  local name=${1%%[~^]*} depth=() more
  local steps=${1#"$name"}
  if ! is_commit "$name"; then
    if is_shallow; then depth=(--depth=1); fi
    fetch ${depth[@]+"${depth[@]}"} -- origin "${name#origin/}" || return
    name=FETCH_HEAD
  fi
  local tip
  tip=$(git rev-parse --verify --end-of-options "$name^{commit}") || return
  for more in --deepen=50 --deepen=1000 --unshallow; do
    if ! is_shallow || git merge-base "$tip$steps" HEAD &>/dev/null; then break; fi
    fetch "$more" origin "$tip" "$(git rev-parse HEAD)" || return
  done
  base=$(git rev-parse -q --verify "$tip$steps^{commit}")
}

has_change() { ! git merge-base --is-ancestor HEAD "$base" || ! git diff --quiet HEAD; }

find_base() {
  local wanted=origin/${GITHUB_BASE_REF:-${DEFAULT_BRANCH:-HEAD}} event=${GITHUB_EVENT_NAME:-}
  if [[ $event == merge_group ]]; then wanted=${EVENT_BASE:-$wanted}; fi
  resolve "${INPUT_BASE:-$wanted}" || did_not_run "the base could not be found or fetched."

  if [[ -n ${GITHUB_BASE_REF:-} ]]; then
    local head=HEAD
    if [[ $event == pull_request_target ]]; then head=${PULL_REQUEST_HEAD:-HEAD}; fi
    if ! has_change || ! git merge-base --is-ancestor "$head" HEAD 2>/dev/null; then
      did_not_run "the pull request is not checked out. Give its head as the checkout's ref."
    fi
  elif has_change; then
    # A branch is judged whole, so that a later push cannot turn it green.
    return
  elif [[ ${EVENT_BASE:-} =~ [1-9a-f] ]]; then
    # On the default branch the change is what was pushed.
    resolve "$EVENT_BASE" || did_not_run "the commit before this push is gone. Set the base input."
  elif [[ $event != push || ${GITHUB_REF_NAME:-} == "${DEFAULT_BRANCH:-}" ]]; then
    # Only a new tag or branch with no commits of its own is truly an empty change.
    did_not_run "this event has no change to compare. Set the base input, or all: true."
  fi
}

if [[ ${INPUT_ALL:-} == true ]]; then
  if is_shallow; then
    fetch --unshallow origin "$(git rev-parse HEAD)" || did_not_run "history could not be fetched."
  fi
  arguments=(drift --all)
else
  find_base
  # A partial clone fetches the earlier side of the change for a diff. truthmark never would.
  git diff --no-ext-diff --no-textconv --numstat "$base...HEAD" >/dev/null || true

  command=${INPUT_COMMAND:-}
  if [[ -z $command ]]; then
    command=drift
    if [[ -f $(git rev-parse --show-toplevel)/.truthmark/config.yml ]]; then command=check; fi
  fi
  arguments=("$command" --base "$base")
  # Drift from a base is new by nature.
  if [[ ${INPUT_NEW_ONLY:-} == true && $command == check ]]; then arguments+=(--new-only); fi
fi
if [[ ${INPUT_STRICT:-} == true ]]; then arguments+=(--strict); fi

if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
  # The run below gives the verdict.
  truthmark "${arguments[@]}" --format sarif >"$INPUT_SARIF_FILE" || true
fi
truthmark "${arguments[@]}" --format github
