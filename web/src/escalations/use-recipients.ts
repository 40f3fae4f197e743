import type { Escalation } from '@agent-center/contracts';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { computed, type ComputedRef } from 'vue';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import { KIND_NAMES } from '../pings/kinds.ts';
import { nameOfRecipient, type StepForm, toStepForm } from './steps.ts';

/** Whom a step can go to. Those of the `saved` steps stay on offer even if they are gone, so that the form shows them. */
export function useRecipients(saved: Escalation['steps']): ComputedRef<Record<StepForm['to'], string>> {
  const destinations = usePages(['destinations'], () => api.call('GET /api/v1/destinations'));
  const people = usePages(['people', 'assignees'], () => api.call('GET /api/v1/assignees'));
  return computed(() => ({
    '': 'Choose…',
    ...Object.fromEntries<string>([
      ...saved.map((step) => [toStepForm(step).to, nameOfRecipient(step)] as const),
      ...(destinations.items ?? []).map(
        ({ id, name, kind }) => [`destination ${id}`, `${name} (${KIND_NAMES[kind]})`] as const,
      ),
      ...(people.items ?? []).map(({ name }) => [`person ${name}`, `${shortNameOf(name)} (person)`] as const),
    ]),
  }));
}
