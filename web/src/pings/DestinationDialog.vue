<script setup lang="ts">
import type { Destination, DestinationKind, DigestSchedule, Priority } from '@agent-center/contracts';
import { WEEKDAYS } from '@agent-center/contracts/digest-wording';
import { computed, ref, shallowRef, watch } from 'vue';
import { api } from '../api/client.ts';
import ManagedWarning from '../config/ManagedWarning.vue';
import { MATCH_FIELDS, matchOf, MIN_PRIORITY_NAMES, toMatchForm } from '../rules/match.ts';
import MatchFields from '../rules/MatchFields.vue';
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import FormDialog from '../ui/FormDialog.vue';
import DigestFields from './DigestFields.vue';
import { ADDRESS_FIELDS, type AddressField, KIND_NAMES } from './kinds.ts';

const { destination = undefined } = defineProps<{ destination?: Destination }>();
const emit = defineEmits<{ close: []; secret: [secret: string] }>();

const kind = shallowRef<DestinationKind>(destination?.kind ?? 'slack');
const name = shallowRef(destination?.name ?? '');
const address = ref<Partial<Record<AddressField['name'], string>>>({ to: destination?.to?.join(', ') });
const form = ref(toMatchForm(destination?.match ?? { category: 'attention' }));
const minPriority = shallowRef<Priority>(destination?.min_priority ?? 'min');
const escalationsOnly = shallowRef(destination?.escalations_only ?? false);
const [wantsDigest, wantsDigestsOnly] = [
  shallowRef(Boolean(destination?.digest)),
  shallowRef(destination?.digests_only ?? false),
];
const schedule = ref<DigestSchedule>({
  days: WEEKDAYS.slice(0, 5),
  at: '09:00',
  time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  ...destination?.digest,
});
const hasDigest = computed(() => wantsDigest.value && kind.value !== 'pagerduty');
const digestsOnly = computed(() => hasDigest.value && wantsDigestsOnly.value && !escalationsOnly.value);
const [rotatesSecret, removesToken] = [shallowRef(false), shallowRef(false)];

// An address that was typed for one kind is wrong for the next, and may be a secret.
watch(kind, () => (address.value = {}));

/** Only the recipients of a stored address are ever shown again. The other parts stay unless something is typed. */
const shownFields = (): AddressField[] =>
  ADDRESS_FIELDS[kind.value].map((field) =>
    destination && field.name !== 'to' ? { ...field, required: undefined, placeholder: 'Unchanged' } : field,
  );

async function save(): Promise<void> {
  const fields = {
    ...address.value,
    name: name.value,
    match: matchOf(form.value),
    min_priority: minPriority.value,
    escalations_only: escalationsOnly.value,
    digest: hasDigest.value ? schedule.value : undefined,
    digests_only: digestsOnly.value,
  };
  const change = {
    ...fields,
    // A name that was made from the address follows it, unless it is sent.
    name: name.value === destination?.name ? undefined : name.value,
    token: removesToken.value ? null : address.value.token,
    digest: fields.digest ?? null,
    rotate_secret: rotatesSecret.value || undefined,
  };
  const { body } = await (destination
    ? api.call('PATCH /api/v1/destinations/:id', { params: { id: destination.id }, body: change })
    : api.call('POST /api/v1/destinations', { body: { ...fields, kind: kind.value } }));
  if (body.secret) emit('secret', body.secret);
}
</script>

<template>
  <FormDialog
    v-slot="{ errorIn }"
    wide
    :title="destination ? `Edit ${destination.name}` : 'Add a destination'"
    :verb="destination ? 'Save' : 'Add destination'"
    stale="destinations"
    :fields="[
      ...(escalationsOnly || digestsOnly ? ['fleet'] : MATCH_FIELDS),
      'name',
      'time_zone',
      ...shownFields().map((field) => field.name),
    ]"
    :save
    @close="emit('close')"
  >
    <ManagedWarning :id="destination?.id" kind="destination" />
    <ChoiceGroup v-if="!destination" v-model="kind" chips label="Kind" :choices="KIND_NAMES" />
    <BaseInput
      v-for="{ name: field, ...attributes } in shownFields()"
      :key="kind + field"
      :model-value="address[field] ?? ''"
      v-bind="attributes"
      autocomplete="off"
      :error="errorIn(field)"
      @update:model-value="address[field] = $event"
    />
    <label v-if="destination?.kind === 'webhook'" class="check"
      ><input v-model="rotatesSecret" type="checkbox" /> Replace its signing secret. The old one stops working
      at once</label
    >
    <label v-if="destination?.kind === 'ntfy'" class="check"
      ><input v-model="removesToken" type="checkbox" /> Use no access token</label
    >
    <BaseInput
      v-model="name"
      label="Name"
      placeholder="On call"
      autocomplete="off"
      :error="errorIn('name')"
    />
    <label class="check"
      ><input v-model="escalationsOnly" type="checkbox" /> Escalations only: send it nothing but their
      steps</label
    >
    <label v-if="kind !== 'pagerduty'" class="check"
      ><input v-model="wantsDigest" type="checkbox" /> Send it a digest of the time since the last one</label
    >
    <template v-if="hasDigest">
      <DigestFields v-model="schedule" :error-in />
      <label v-if="!escalationsOnly" class="check"
        ><input v-model="wantsDigestsOnly" type="checkbox" /> Digests only: send it no cards as they
        come</label
      >
    </template>
    <BaseInput
      v-if="escalationsOnly || digestsOnly"
      v-model="form.fleet"
      label="Fleet"
      placeholder="Any"
      :hint="
        digestsOnly
          ? 'Its digests cover that fleet alone.'
          : `That fleet's admins can manage it and use it in their escalations.`
      "
      autocomplete="off"
      :error="errorIn('fleet')"
    />
    <MatchFields v-else v-model="form" :error-in>
      <BaseSelect v-model="minPriority" label="Priority" :choices="MIN_PRIORITY_NAMES" />
    </MatchFields>
  </FormDialog>
</template>
