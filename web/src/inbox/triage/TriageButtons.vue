<script setup lang="ts">
import type { Card, TriageAction } from '@agent-center/contracts';
import { AlarmClock, AlarmClockOff, Archive, ArchiveRestore, Mail, MailOpen } from '@lucide/vue';
import { computed } from 'vue';
import BaseButton from '../../ui/BaseButton.vue';
import { WORDS } from './triage.ts';
import { choicesFor } from './use-triage.ts';

const { cards } = defineProps<{ cards: readonly Card[]; labelled?: boolean }>();
defineEmits<{ act: [action: TriageAction] }>();

const LOOKS = {
  archive: { icon: Archive, key: 'E' },
  unarchive: { icon: ArchiveRestore, key: 'E' },
  snooze: { icon: AlarmClock, key: 'S' },
  wake: { icon: AlarmClockOff, key: 'W' },
  read: { icon: MailOpen, key: 'U' },
  unread: { icon: Mail, key: 'U' },
};

const buttons = computed(() => {
  const { archive, snooze, wake, read } = choicesFor(cards);
  return [archive, snooze, wake, read].flatMap((action) =>
    action ? { action, ...LOOKS[action], ...WORDS[action] } : [],
  );
});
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
