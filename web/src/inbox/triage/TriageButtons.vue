<script setup lang="ts">
import BaseButton from '../../ui/BaseButton.vue';
import type { Command, Offer } from './actions.ts';

defineProps<{ offers: readonly Offer[]; labelled?: boolean }>();
defineEmits<{ act: [command: Command] }>();
</script>

<template>
  <BaseButton
    v-for="{ command, icon, key, verb } in offers"
    :key="key ?? command"
    variant="ghost"
    :icon
    :label="verb"
    :title="key ? `${verb} (${key})` : verb"
    :aria-keyshortcuts="key"
    @click="$emit('act', command)"
  >
    <template v-if="labelled" #default>{{ verb }}</template>
  </BaseButton>
</template>
