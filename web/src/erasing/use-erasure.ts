import { ErasureError } from '@agent-center/client';
import type { Erasure } from '@agent-center/contracts';
import { useMutation } from '@tanstack/vue-query';
import { onScopeDispose, type Ref, shallowRef, watch } from 'vue';
import { queryClient } from '../api/queries.ts';
import { sdk } from '../api/sdk.ts';

export const isUnfinished = ({ status }: Erasure): boolean =>
  status === 'interrupted' || status === 'still_arriving';

export interface TextErasure {
  /** The preview or the erasure of the text as it now stands, from when the server first answers. */
  erasure: Readonly<Ref<Erasure | undefined>>;
  error: Readonly<Ref<unknown>>;
  isBusy: Readonly<Ref<boolean>>;
  start: (preview: boolean) => void;
}

/** An erasure goes on in the server when the page is left. */
export function useErasure(text: Ref<string>): TextErasure {
  const erasure = shallowRef<Erasure>();
  const leaving = new AbortController();
  onScopeDispose(() => leaving.abort());

  const { mutate, reset, error, isPending } = useMutation({
    gcTime: 0,
    async mutationFn(preview: boolean) {
      const onProgress = (latest: Erasure): void => void (erasure.value = latest);
      const ended = await sdk
        .erase(text.value, { preview, onProgress, signal: leaving.signal })
        .catch((failure: unknown) =>
          failure instanceof ErasureError ? failure.erasure : Promise.reject(failure as Error),
        );
      if (!preview && !isUnfinished(ended)) text.value = '';
      erasure.value = ended;
    },
    onError: () => (erasure.value = undefined),
    onSettled: (_result, _error, preview) => (preview ? undefined : void queryClient.invalidateQueries()),
  });

  // A preview of another text must not lead to erasing this one.
  watch(
    text,
    () => {
      erasure.value = undefined;
      if (!isPending.value) reset();
    },
    { flush: 'sync' },
  );
  return { erasure, error, isBusy: isPending, start: mutate };
}
