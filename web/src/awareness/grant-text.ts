import type { Grants } from '@agent-center/contracts';

/** "Listens on prod.*, ci · Emits on ci". It is empty for an agent that has no grant. */
export function describeGrants({ listen, emit, instruct }: Grants): string {
  return Object.entries({ 'Listens on': listen, 'Emits on': emit, 'Instructs on': instruct })
    .flatMap(([verb, patterns]) => (patterns.length > 0 ? `${verb} ${patterns.join(', ')}` : []))
    .join(' · ');
}
