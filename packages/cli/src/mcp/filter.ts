import type { ListedTool } from './messages.ts';

export interface Filter {
  readOnly?: boolean;
  domain?: string[];
}

export const domainOf = ({ _meta }: ListedTool): unknown => _meta?.['agent-center/domain'];

/** By what each tool says of itself, so that one which says nothing is hidden. */
export function allows({ readOnly, domain }: Filter, tool: ListedTool): boolean {
  if (readOnly && tool.annotations?.readOnlyHint !== true) return false;
  return domain?.some((name) => name === domainOf(tool)) ?? true;
}

export function flagsOf({ readOnly, domain }: Filter): string[] {
  return [...(readOnly ? ['--read-only'] : []), ...(domain ? ['--domain', domain.join(',')] : [])];
}
