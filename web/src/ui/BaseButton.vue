<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { type Component, computed } from 'vue';
import { type RouteLocationRaw, RouterLink } from 'vue-router';

const props = withDefaults(
  defineProps<{
    variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
    icon?: Component;
    /** Names a button that shows only its icon. */
    label?: string;
    /** Makes it a link within the dashboard. */
    to?: RouteLocationRaw;
    /** Makes it a link that opens in a new tab. */
    href?: string;
    busy?: boolean;
    disabled?: boolean;
  }>(),
  { variant: 'secondary', icon: undefined, label: undefined, to: undefined, href: undefined },
);

const element = computed(() => {
  if (props.to) return { is: RouterLink, attributes: { to: props.to } };
  if (props.href)
    return { is: 'a', attributes: { href: props.href, target: '_blank', rel: 'noopener noreferrer' } };
  return { is: 'button', attributes: { type: 'button', disabled: props.disabled || props.busy } };
});
</script>

<template>
  <component
    :is="element.is"
    v-bind="element.attributes"
    class="button"
    :class="[variant, { square: !$slots.default }]"
    :aria-label="label"
    :title="label"
  >
    <LoaderCircle v-if="busy" class="spinner" />
    <component :is="icon" v-else-if="icon" />
    <slot />
  </component>
</template>

<style scoped>
.button {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 6px;
  max-width: 100%;
  height: var(--control-height);
  padding: 0 10px;
  border: 1px solid transparent;
  border-radius: var(--radius);
  color: var(--text);
  font-weight: 500;
  text-decoration: none;
  white-space: nowrap;
  transition: background-color 80ms;
}

.square {
  width: var(--control-height);
  padding: 0;
}

.button:disabled {
  opacity: 0.55;
  pointer-events: none;
}

.secondary,
.danger {
  border-color: var(--border-strong);
  background: var(--surface-raised);
  box-shadow: var(--shadow-sm);
}

.ghost {
  color: var(--text-soft);
}

:is(.secondary, .ghost):is(:hover, [data-state='open']) {
  background: var(--surface-active);
  color: var(--text);
}

.primary {
  background: var(--accent);
  box-shadow: var(--shadow-sm);
  color: var(--on-accent);
}

.primary:hover {
  background: var(--accent-hover);
}

.danger {
  color: var(--danger);
}

.danger:hover {
  background: var(--danger-soft);
}

.spinner {
  animation: spin 800ms linear infinite;
}

@keyframes spin {
  to {
    rotate: 1turn;
  }
}
</style>
