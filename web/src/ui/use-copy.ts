import { refAutoReset } from '@vueuse/core';
import type { Ref } from 'vue';
import { toast } from './toasts.ts';

/**
 * Copies the text that an element shows. It uses `execCommand`, because a page that is served over plain http has
 * no `navigator.clipboard`.
 */
export function useCopy(element: Readonly<Ref<HTMLElement | null>>): {
  isCopied: Ref<boolean>;
  copy: (text: string) => void;
} {
  const isCopied = refAutoReset(false, 2000);
  function copy(text: string): void {
    if (element.value) getSelection()?.selectAllChildren(element.value);
    const write = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', write);
    isCopied.value = document.execCommand('copy');
    document.removeEventListener('copy', write);
    if (isCopied.value) getSelection()?.removeAllRanges();
    else
      toast({
        tone: 'warning',
        message: 'The browser would not copy',
        detail: 'The text is selected for you to copy.',
      });
  }
  return { isCopied, copy };
}
