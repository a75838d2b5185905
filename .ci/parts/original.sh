#!/usr/bin/env bash
# The original ClawVault from npm, for the tests that it can read what we write.
set -euo pipefail
part="${CLAWVAULT_PARTS:?Set CLAWVAULT_PARTS to the folder for test programs}/original"

[ -f "$part/node_modules/clawvault/bin/clawvault.js" ] && exit 0
if ! command -v npm >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends nodejs npm
fi
mkdir -p "$part"
# Its install scripts and optional packages serve only its search, which the tests do not use.
npm install --prefix "$part" --ignore-scripts --omit=optional --omit=peer --no-audit --no-fund clawvault@3.5.2
