<script setup lang="ts">
import { Check } from '@lucide/vue';
import { DropdownMenuItem } from 'reka-ui';
import type { Component } from 'vue';

const { icon = undefined, checked = undefined } = defineProps<{
  icon?: Component;
  danger?: boolean;
  /** Makes it one of a set of choices. */
  checked?: boolean;
}>();
defineEmits<{ select: [] }>();
</script>

<template>
  <DropdownMenuItem as-child @select="$emit('select')">
    <div
      class="popup-item"
      :class="{ danger }"
      :role="checked === undefined ? 'menuitem' : 'menuitemradio'"
      :aria-checked="checked"
    >
      <component :is="icon" v-if="icon" />
      <span class="label truncate"><slot /></span>
      <Check v-if="checked" />
      <slot name="end" />
    </div>
  </DropdownMenuItem>
</template>

<style scoped>
.label {
  flex: 1;
}

.danger,
.danger > .lucide {
  color: var(--danger);
}
</style>
