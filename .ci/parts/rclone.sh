#!/usr/bin/env bash
# rclone, as a real WebDAV client for the tests of `vault serve`.
set -euo pipefail
part="${CLAWVAULT_PARTS:?name the folder to install into}/rclone"

if [ ! -x "$part/bin/rclone" ]; then
    micromamba create -y -q -p "$part" -c conda-forge rclone
fi
