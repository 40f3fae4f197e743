<script setup lang="ts">
import type { CardPeriod, CardTime, Period } from '@agent-center/contracts';
import { CalendarRange } from '@lucide/vue';
import { computed, ref } from 'vue';
import { now } from '../format/time.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseMenu from '../ui/BaseMenu.vue';
import { lazy } from '../ui/lazy.ts';
import MenuItem from '../ui/MenuItem.vue';
import { periodsAt, presetNameOf } from './presets.ts';
import { describePeriod } from './wording.ts';

const PeriodDialog = lazy('The custom period', () => import('./PeriodDialog.vue'));

const { times = undefined } = defineProps<{
  /** For a list of cards: the times to which a custom period can apply. */
  times?: readonly CardTime[];
  /** The button shows only its icon, because the page names the period elsewhere. */
  compact?: boolean;
}>();
/** As the address holds it. A choice has both ends as keys, so that it can be spread over a query. */
const period = defineModel<CardPeriod>({ required: true });
const isOpen = defineModel<boolean>('open');

const isCustomising = ref(false);
const today = computed(() => new Date(now.value));
const name = computed(() => describePeriod(period.value, today.value));
const preset = computed(() => presetNameOf(period.value, today.value));

function pick({ since, until }: Period): void {
  period.value = { since, until, time: since ? period.value.time : undefined };
}
</script>

<template>
  <BaseMenu v-model:open="isOpen">
    <template #trigger>
      <BaseButton v-if="compact" variant="ghost" :icon="CalendarRange" label="Period" />
      <BaseButton v-else class="named" :icon="CalendarRange" :label="`Period: ${name ?? 'Any time'}`">
        <span class="truncate">{{ name ?? 'Any time' }}</span>
      </BaseButton>
    </template>
    <MenuItem :checked="!name" @select="pick({})">Any time</MenuItem>
    <MenuItem
      v-for="(each, label) in periodsAt(today)"
      :key="label"
      :checked="label === preset"
      @select="pick(each)"
    >
      {{ label }}
    </MenuItem>
    <MenuItem :checked="Boolean(name) && !preset" @select="isCustomising = true">Custom…</MenuItem>
  </BaseMenu>
  <PeriodDialog v-if="isCustomising" :period :times @pick="period = $event" @close="isCustomising = false" />
</template>

<style scoped>
.named {
  flex-shrink: 1;
  min-width: 0;
}
</style>
