#!/bin/sh
# Runs a command with PUBLIC_URL split into the two parts that the Caddyfile needs.
set -eu

url=$(printf %s "$PUBLIC_URL" | tr -d '[:space:]' | sed 's|/*$||')
rest=${url#*://}
authority=${rest%%/*}

# Compose maps the public port to 80 or 443, so the site's address has none of its own.
case $url in
  [Hh][Tt][Tt][Pp][Ss]://*) site=https://$(printf %s "$authority" | sed 's|:[0-9]*$||') ;;
  [Hh][Tt][Tt][Pp]://*) site=:80 ;;
  *)
    echo 'PUBLIC_URL is not valid. Use an address that starts with http:// or https://.' >&2
    exit 1
    ;;
esac

export SITE_ADDRESS="${SITE_ADDRESS:-$site}" BASE_PATH="${rest#"$authority"}"
exec "$@"
