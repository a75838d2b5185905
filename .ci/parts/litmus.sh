#!/usr/bin/env bash
# litmus, the WebDAV compliance suite, for the tests of `vault serve`.
set -euo pipefail
part="${CLAWVAULT_PARTS:?name the folder to install into}/litmus"

if ! command -v litmus >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq litmus
fi
mkdir -p "$part/bin"
ln -sf "$(command -v litmus)" "$part/bin/litmus"
