import { useLocalStorage } from '@vueuse/core';
import { watchEffect } from 'vue';

export type Theme = 'system' | 'light' | 'dark';

export const theme = useLocalStorage<Theme>('agent-center:theme', 'system', { writeDefaults: false });

export function applyTheme(): void {
  watchEffect(() => (document.documentElement.dataset.theme = theme.value));
}
