import { wellKnown } from './aliases.ts';
import { environmentCalled } from './environments.ts';

/** Something that can fail. Its staging and production copies have one name, and are two things. */
export interface Thing {
  name: string;
  environment?: string;
}

/** "payments-api", "the payments service" and "payments" are one thing. */
const SAYS_NOTHING_MORE = /^(?:python|simple)-|(?:-(?:api|service|svc|sdk|cli|client)){1,2}$/g;

/** What Kubernetes adds to a deployment's name for each of its pods. */
const POD_SUFFIX = /-[a-f0-9]{8,10}-[a-z0-9]{5}$/;

/** The one spelling of a name in lower case, whose parts are joined by `-` or `_`. */
export function canonicalName(written: string): Thing | undefined {
  const parts = written.replace(POD_SUFFIX, '').split(/[-_]/).filter(Boolean);
  const environment = parts.map(environmentCalled).find(Boolean);
  const name = parts
    .filter((part) => !environmentCalled(part))
    .join('-')
    .replace(SAYS_NOTHING_MORE, '')
    .replace(/-database$/, '-db');
  if (!name) return undefined;
  return { name: wellKnown(name) ?? name, environment };
}

export function subjectOf({ name, environment }: Thing): string {
  return environment ? `${name} (${environment})` : name;
}
