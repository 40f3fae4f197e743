import type { Period } from '@agent-center/contracts';
import { localPeriodOf } from '@agent-center/contracts/period-bound';
import { computed, type ComputedRef, shallowRef, watch } from 'vue';
import { useRoute } from 'vue-router';
import { MINUTE, now } from '../format/time.ts';

export interface AddressedPeriod {
  /** As the address has it, such as "24h" or "today". */
  typed: ComputedRef<Period>;
  /** Its ends as moments. */
  period: ComputedRef<Period>;
}

/**
 * The period in the address, read in the browser's time zone. Ends such as "24h" move on once a minute while
 * `mayMove` allows it, so that every page of a list and every action on it has the same period.
 */
export function usePeriod(mayMove = (): boolean => false): AddressedPeriod {
  const route = useRoute();
  const parameter = (name: keyof Period): ComputedRef<string | undefined> =>
    computed(() => [route.query[name]].flat()[0]?.trim() || undefined);
  const [since, until] = [parameter('since'), parameter('until')];

  const readAt = shallowRef(new Date());
  watch([since, until], () => (readAt.value = new Date()), { flush: 'sync' });
  watch(now, (time) => {
    if (time - readAt.value.getTime() >= MINUTE && mayMove()) readAt.value = new Date();
  });

  const typed = computed(() => ({ since: since.value, until: until.value }));
  return { typed, period: computed(() => localPeriodOf(typed.value, readAt.value)) };
}
