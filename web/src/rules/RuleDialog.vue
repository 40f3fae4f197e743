<script setup lang="ts">
import type { Match, Priority, Rule, RuleAction } from '@agent-center/contracts';
import { useConfirmDialog } from '@vueuse/core';
import { computed, ref, shallowRef } from 'vue';
import { api } from '../api/client.ts';
import ManagedWarning from '../config/ManagedWarning.vue';
import { DAY, fieldValue, HOUR, period, SLOW_CLOCK } from '../format/time.ts';
import { may } from '../session/session.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseDialog from '../ui/BaseDialog.vue';
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import FormDialog from '../ui/FormDialog.vue';
import { addRule, changeRule, type OfferUndo } from './add-rule.ts';
import { MATCH_FIELDS, matchOf, PRIORITY_NAMES, toMatchForm } from './match.ts';
import MatchFields from './MatchFields.vue';
import MatchPreview from './MatchPreview.vue';
import { warningAbout } from './warning.ts';

const {
  like = undefined,
  rule: stored = undefined,
  offerUndo = undefined,
} = defineProps<{ like?: Match; rule?: Rule; offerUndo?: OfferUndo }>();
defineEmits<{ close: [] }>();

const ACTIONS: Record<RuleAction, string> = {
  mute: 'Mute',
  snooze: 'Snooze',
  archive: 'Archive',
  set_priority: 'Set priority',
};
const EFFECTS: Record<RuleAction, string> = {
  mute: 'A muted card arrives read and is never pushed. Open asks come back unread when the mute ends.',
  snooze:
    'A matching card is snoozed as it fires, and a repeat does not wake it. Deleting the rule does not either.',
  archive:
    'A matching card goes straight to Archived, even if it is an ask. It stays there when the rule ends.',
  set_priority:
    'A matching card gets this priority in place of the one that its agent sent. It keeps it when the rule ends.',
};
const DURATIONS = {
  hour: 'For an hour',
  day: 'For a day',
  week: 'For a week',
  time: 'Until a time',
  ever: 'Until I delete it',
};
const DURATION_MS = { hour: HOUR, day: DAY, week: 7 * DAY };

const storedTime = stored?.until ? fieldValue(new Date(stored.until)) : '';

const form = ref(toMatchForm(stored?.match ?? like));
const match = computed(() => matchOf(form.value));
const name = shallowRef(stored?.name ?? '');
const action = shallowRef<RuleAction>(stored?.action ?? 'mute');
const priority = shallowRef<Priority>(stored?.priority ?? 'low');
const snoozeFor = shallowRef(
  stored?.snooze_for ? period(stored.snooze_for) : stored?.action === 'snooze' ? '' : '1h',
);
const span = shallowRef<keyof typeof DURATIONS>(storedTime ? 'time' : like ? 'day' : 'ever');
const time = shallowRef(storedTime);
// Someone may have restored or woken the cards that the rule has already acted on.
const appliesToOpen = shallowRef(!stored);
const isLocked = shallowRef(stored?.locked ?? false);
const mayLock = computed(() => may('fleet_admin', match.value.fleet?.trim().toLowerCase()));
/** Shown if the server refuses the end, in place of its advice about UTC, which is for programs. */
const untilError = shallowRef<string>();
const warning = shallowRef<string>();
const { isRevealed, reveal, confirm, cancel } = useConfirmDialog();

function until(): string | undefined {
  if (span.value === 'ever') return undefined;
  // The field shows no seconds, which an end that was not edited keeps.
  if (stored?.until && span.value === 'time' && time.value === storedTime) return stored.until;
  return new Date(span.value === 'time' ? time.value : Date.now() + DURATION_MS[span.value]).toISOString();
}

async function save(): Promise<boolean> {
  const rule = {
    match: match.value,
    action: action.value,
    until: until(),
    priority: action.value === 'set_priority' ? priority.value : undefined,
    snooze_for: action.value === 'snooze' ? snoozeFor.value : undefined,
    apply_to_open: appliesToOpen.value,
    locked: mayLock.value && isLocked.value,
  };
  untilError.value =
    rule.until && Date.parse(rule.until) > Date.now() ? SLOW_CLOCK : 'Pick a time in the future.';
  // The cards are counted again, because the preview in the form trails what is typed and the feed.
  const preview = rule.apply_to_open
    ? await api.call('POST /api/v1/rules/preview', { body: { match: rule.match } })
    : undefined;
  warning.value = warningAbout(rule, preview?.body);
  if (warning.value && (await reveal()).isCanceled) return false;
  await (stored ? changeRule(stored, { ...rule, name: name.value }) : addRule(rule, offerUndo));
  return true;
}
</script>

<template>
  <FormDialog
    v-slot="{ errorIn }"
    wide
    :title="stored ? 'Edit the rule' : like ? 'Mute like this' : 'Add a rule'"
    :description="EFFECTS[action]"
    :verb="stored ? 'Save' : 'Add rule'"
    stale="rules"
    :fields="[...MATCH_FIELDS, 'name', 'snooze_for', 'until']"
    :save
    @close="$emit('close')"
  >
    <ManagedWarning :id="stored?.id" kind="rule" />
    <BaseInput
      v-if="stored"
      v-model="name"
      label="Name"
      placeholder="Made from the rest"
      autocomplete="off"
      :error="errorIn('name')"
    />
    <MatchFields v-model="form" :error-in>
      <BaseSelect v-model="form.priority" label="Priority" :choices="{ '': 'Any', ...PRIORITY_NAMES }" />
    </MatchFields>
    <MatchPreview :match />
    <div class="columns">
      <BaseSelect v-model="action" label="Action" :choices="ACTIONS" />
      <BaseSelect v-if="action === 'set_priority'" v-model="priority" label="To" :choices="PRIORITY_NAMES" />
      <BaseInput
        v-if="action === 'snooze'"
        v-model="snoozeFor"
        label="Snooze for"
        :required="!stored"
        :error="errorIn('snooze_for')"
      />
      <BaseSelect v-model="span" label="The rule lasts" :choices="DURATIONS" />
      <BaseInput
        v-if="span === 'time'"
        v-model="time"
        class="until"
        label="Until"
        type="datetime-local"
        max="9998-12-31T23:59"
        required
        :error="errorIn('until') && untilError"
      />
      <p v-else-if="errorIn('until')" class="until error" role="alert">{{ untilError }}</p>
    </div>
    <label class="check"
      ><input v-model="appliesToOpen" type="checkbox" /> Apply it to the open cards too</label
    >
    <label v-if="mayLock" class="check"
      ><input v-model="isLocked" type="checkbox" /> Lock it, so that only its fleet's admins can change,
      delete or override it</label
    >
    <BaseDialog
      :open="isRevealed"
      :title="stored ? 'Save this rule?' : 'Add this rule?'"
      :description="warning"
      @update:open="cancel"
    >
      <template #footer>
        <BaseButton @click="cancel">Go back</BaseButton>
        <BaseButton variant="danger" @click="confirm">{{ stored ? 'Save' : 'Add' }} it anyway</BaseButton>
      </template>
    </BaseDialog>
  </FormDialog>
</template>

<style scoped>
.until {
  grid-column: span 2;
}

.error {
  color: var(--danger);
}
</style>
