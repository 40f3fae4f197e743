<script setup lang="ts">
import type { TriageAction } from '@agent-center/contracts';
import { computed } from 'vue';
import BaseButton from '../../ui/BaseButton.vue';
import type { Row } from '../list/rows.ts';
import { ACTIONS, actionsFor } from './actions.ts';

const { rows } = defineProps<{ rows: readonly Row[]; labelled?: boolean }>();
defineEmits<{ act: [action: TriageAction] }>();

const buttons = computed(() => actionsFor(rows).map((action) => ({ action, ...ACTIONS[action] })));
</script>

<template>
  <BaseButton
    v-for="{ action, icon, key, verb } in buttons"
    :key
    variant="ghost"
    :icon
    :label="verb"
    :title="`${verb} (${key})`"
    :aria-keyshortcuts="key"
    @click="$emit('act', action)"
  >
    <template v-if="labelled" #default>{{ verb }}</template>
  </BaseButton>
</template>
