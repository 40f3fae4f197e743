import { computed, reactive, type WritableComputedRef } from 'vue';
import { ownName } from '../../session/session.ts';
import type { Subject } from './requests.ts';

const drafts = reactive(new Map<string, string>());

/** The note that is being written. It is still there after a look at another card, until the page is closed. */
export function draftOf(subject: Subject): WritableComputedRef<string> {
  const key = JSON.stringify([ownName.value, subject]);
  return computed({
    get: () => drafts.get(key) ?? '',
    set: (text) => (text ? drafts.set(key, text) : drafts.delete(key)),
  });
}
