import { oneLine } from '../../common/output.ts';
import type { Edit } from '../config/edits.ts';
import type { Scope } from './scope.ts';

function partsIn(path: string, { mcp, hooks, skill, launcher }: Scope): string {
  const parts = { 'the MCP server': mcp, 'the hooks': hooks, 'the skill': skill, 'the launcher': launcher };
  return Object.entries(parts)
    .flatMap(([part, file]) => (file === path ? [part] : []))
    .join(' and ');
}

/** Names the files and never quotes them, since they hold other servers' secrets. */
export function printChanges(changes: Edit[], scope: Scope, isDryRun = false): void {
  for (const { path, before, after } of changes) {
    const verb = before === undefined ? 'Create' : after === undefined ? 'Delete' : 'Update';
    const action = isDryRun ? `Would ${verb.toLowerCase()}` : `${verb}d`;
    console.log(oneLine(`${action} ${path} (${partsIn(path, scope)})`));
  }
}
