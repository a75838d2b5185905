#!/usr/bin/env bash
# Debian's Chromium, for the dashboard's tests.
set -euo pipefail

if ! command -v chromium >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium
fi
