#!/usr/bin/env bash
# The real OpenClaw for the tests, and the Node that it needs, in "$CLAWVAULT_PARTS/openclaw".
set -euo pipefail

version=2026.9.6
home="${CLAWVAULT_PARTS:?Set CLAWVAULT_PARTS to the folder for test programs}/openclaw"

mkdir -p "$home"
if [ ! -x "$home/node/bin/node" ]; then
    micromamba create --yes --quiet --prefix "$home/node" --override-channels --channel conda-forge "nodejs>=24.16,<25"
fi
if ! grep -qs "\"version\": \"$version\"" "$home/node_modules/openclaw/package.json"; then
    PATH="$home/node/bin:$PATH" npm install --prefix "$home" --save-exact --no-audit --no-fund "openclaw@$version"
fi
