<script setup lang="ts">
import { searchKey } from '@agent-center/contracts/card-state';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot } from 'reka-ui';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { errorMessage } from '../../api/client.ts';
import { ownName } from '../../session/session.ts';
import BaseButton from '../../ui/BaseButton.vue';
import BaseDialog from '../../ui/BaseDialog.vue';
import type { Request } from '../triage/requests.ts';
import { type Candidate, useAssignees } from './use-assignees.ts';
import { describeOthers } from './use-owners.ts';

const MAX_OPTIONS = 100;

const { request } = defineProps<{ request: Request }>();
defineEmits<{ pick: [name: string]; close: [] }>();

const { data: people, error, refetch } = useAssignees(request);
const listbox = useTemplateRef('listbox');
const text = ref('');

const description = [
  request.takesOver && describeOthers(request),
  'The person you pick becomes the owner, and is pinged.',
]
  .filter(Boolean)
  .join(' ');

const options = computed(() => {
  const wanted = searchKey(shortNameOf(text.value.trim().replace(/^@/, '')));
  const placeIn = ({ name }: Candidate): number => searchKey(shortNameOf(name)).indexOf(wanted);
  // Enter picks the first, so "al" must put alice before sally.
  return (people.value ?? [])
    .filter((person) => placeIn(person) >= 0)
    .sort((a, b) => Math.sign(placeIn(a)) - Math.sign(placeIn(b)))
    .slice(0, MAX_OPTIONS);
});

function noteOn({ name, suitsAll }: Candidate): string | undefined {
  if (name === ownName.value) return 'you';
  if (!suitsAll) return 'only some of these fleets';
  const hasNamesake = people.value?.some(
    (other) => other.name !== name && shortNameOf(other.name) === shortNameOf(name),
  );
  return hasNamesake && name.startsWith('viewer:') ? 'viewer token' : undefined;
}

watch(
  () => options.value[0]?.name,
  () => listbox.value?.highlightFirstItem(),
  { flush: 'post' },
);
</script>

<template>
  <BaseDialog open title="Assign" :description @update:open="$emit('close')">
    <ListboxRoot ref="listbox" highlight-on-hover>
      <ListboxFilter
        v-model="text"
        class="typing"
        auto-focus
        maxlength="300"
        autocomplete="off"
        aria-label="Find a person"
        placeholder="Find a person…"
      />
      <ListboxContent v-show="options.length > 0" class="options" aria-label="People">
        <ListboxItem
          v-for="person in options"
          :key="person.name"
          :value="person.name"
          class="popup-item"
          @select.prevent="$emit('pick', person.name)"
        >
          <bdi class="name truncate">{{ shortNameOf(person.name) }}</bdi>
          <span class="note muted">{{ noteOn(person) }}</span>
        </ListboxItem>
      </ListboxContent>
    </ListboxRoot>
    <p v-if="error" class="muted" role="alert">
      The people did not load. {{ errorMessage(error) }}
      <BaseButton @click="refetch()">Try again</BaseButton>
    </p>
    <p v-else-if="options.length === 0" class="muted" role="status">
      {{
        people
          ? 'Nobody of that name responds here. People are listed once they have a viewer token or have signed on.'
          : 'Loading…'
      }}
    </p>
  </BaseDialog>
</template>

<style scoped>
.typing {
  width: 100%;
  height: var(--control-height);
  padding: 0 8px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface);
}

.typing::placeholder {
  color: var(--text-muted);
}

.options {
  --control-height: 36px;
  max-height: 288px;
  margin: 8px 0 -4px;
  overflow-y: auto;
}

.name {
  font-weight: 500;
}

.note {
  flex: none;
  margin-left: auto;
  font-size: var(--text-sm);
}

/* Below 16px, iOS zooms the page when a field takes focus. */
@media (pointer: coarse) {
  .typing {
    font-size: 16px;
  }
}
</style>
