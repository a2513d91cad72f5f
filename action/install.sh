#!/usr/bin/env bash
# Puts truthmark on the PATH. If it has to be built first, prints the step outputs for that.
set -euo pipefail

if command -v truthmark >/dev/null; then
  exit 0
fi
cd "$GITHUB_ACTION_PATH"
echo "$RUNNER_TEMP/truthmark/bin" >>"$GITHUB_PATH"
if [[ -n ${ACTION_REPOSITORY:-} ]] && python3 packaging/prebuilt.py install \
  "$GITHUB_SERVER_URL/$ACTION_REPOSITORY" "$RUNNER_TEMP/truthmark/bin"; then
  exit 0
fi
source_id=$(python3 packaging/prebuilt.py source-id)
echo "key=truthmark-$RUNNER_OS-$RUNNER_ARCH-$source_id"
echo "toolchain=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
