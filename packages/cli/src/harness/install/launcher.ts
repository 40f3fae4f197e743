import { join } from 'node:path';
import { shellWord } from '@agent-center/contracts/clients';
import { homeFolder } from '../../common/environment.ts';
import { SCRIPT_PATH } from '../script-path.ts';

/**
 * The launcher is a shell script that finds Node and the command, and runs them. A harness's files name it, because
 * its path outlasts an upgrade of Node, which under a version manager moves both.
 */
export const launcherPath = (): string => join(homeFolder(), 'bin', 'agent-center');

/** A shell pattern for the same path in any other version's folder, such as `.nvm/versions/node/v…/bin/node`. */
function inAnyVersion(path: string): string {
  return path
    .split(/\d+\.\d+\.\d+[^/]*/)
    .map(shellWord)
    .join('*');
}

/** Where to look for a program: where it is today, then on PATH, then in the folders of other versions. */
function candidates(path: string, name: string): string {
  return [...new Set([shellWord(path), `"$(command -v ${name})"`, inAnyVersion(path)])].join(' ');
}

/** Shell code that defines `start`, which finds Node and the command and runs them. `writer` rewrites the script. */
export function startFunction(writer: string): string {
  return String.raw`find_node() {
  for node in ${candidates(process.execPath, 'node')}; do
    case $("$node" --version 2>/dev/null </dev/null) in
      v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*) return 0 ;;
    esac
  done
  return 1
}

# The first line tells this command from the Python Agent Center, which has the same name.
find_script() {
  for script in ${candidates(SCRIPT_PATH, 'agent-center')}; do
    [ -f "$script" ] && read -r line <"$script" && [ "$line" = '#!/usr/bin/env node' ] && return 0
  done
  return 1
}

fail() {
  echo "agent-center: $1 was not found. Install it, and run \"agent-center ${writer}\" again." >&2
  exit 1
}

start() {
  find_node || fail 'Node 20.19 or later'
  find_script || fail 'The agent-center package'
  exec "$node" "$script" "$@"
}`;
}

export function launcherText(): string {
  return `#!/bin/sh
# Starts Agent Center for a coding agent's hooks and MCP server. "agent-center install" rewrites this file.

${startFunction('install')}

[ "$1" = hook ] || start "$@"

# A harness signals only this shell when a hook times out, and then waits for whatever holds the hook's output.
exec 3<&0
start "$@" <&3 3<&- &
trap 'kill -KILL $!' HUP INT TERM
wait $!
`;
}
