import { useMediaQuery } from '@vueuse/core';
import { shallowRef } from 'vue';

/** Without room for the sidebar, the navigation is in a drawer. */
export const hasSidebar = useMediaQuery('(min-width: 760px)');
export const isDrawerOpen = shallowRef(false);
export const isHelpOpen = shallowRef(false);
