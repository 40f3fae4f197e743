import { useTimeoutFn } from '@vueuse/core';
import { computed, shallowRef, watch, type WritableComputedRef } from 'vue';
import { useRoute, useRouter } from 'vue-router';

/**
 * A ref that is stored in the URL's query. If `choices` is given, the first is used for a missing or unknown
 * value.
 */
export function useQueryParam<Value extends string = string>(
  name: string,
  choices?: readonly Value[],
): WritableComputedRef<Value> {
  const [route, router] = [useRoute(), useRouter()];
  const unset = choices?.[0] ?? ('' as Value);
  return computed({
    get() {
      const value = ([route.query[name]].flat()[0] ?? unset) as Value;
      return !choices || choices.includes(value) ? value : unset;
    },
    set: (value) =>
      void router.replace({ query: { ...route.query, [name]: value === unset ? undefined : value } }),
  });
}

/**
 * The text of a field that edits a query parameter. Typing reaches the parameter after a pause, and any other
 * change to the parameter, such as by Back, replaces the text.
 */
export function useTypedText(param: WritableComputedRef<string>): WritableComputedRef<string> {
  const text = shallowRef(param.value);
  let lastWritten: string | undefined;
  const pause = useTimeoutFn(() => (param.value = lastWritten = text.value), 150, { immediate: false });
  watch(param, (value) => {
    // The address changes a moment after it is written, and more may have been typed by then.
    const isOwnWrite = value === lastWritten;
    lastWritten = undefined;
    if (isOwnWrite) return;
    pause.stop();
    text.value = value;
  });
  return computed({
    get: () => text.value,
    set(value) {
      text.value = value;
      pause.start();
    },
  });
}
