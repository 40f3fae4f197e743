<script setup lang="ts">
import type { PersonSummary } from '@agent-center/contracts';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { sdk } from '../api/sdk.ts';
import { pluralize } from '../format/numbers.ts';
import { ownName } from '../session/session.ts';
import FormDialog from '../ui/FormDialog.vue';
import { toast } from '../ui/toasts.ts';

const { person } = defineProps<{ person: PersonSummary }>();
defineEmits<{ close: [] }>();

const CONSEQUENCES = {
  admin:
    'Every session that was opened with the password ends, and its devices get no more pings. The password still works until you change ADMIN_PASSWORD.',
  viewer:
    'Their token is revoked, their sessions end, their devices get no more pings, and their asks are released.',
  sign_on:
    'Their sessions end, their devices get no more pings, and their asks are released. To keep them out, also remove them at your identity provider.',
};

async function signOut(): Promise<void> {
  const { sessions, devices, released } = await sdk.signOutPerson(person.name);
  toast({
    message: `Signed out ${shortNameOf(person.name)}`,
    detail: `Ended ${pluralize(sessions, 'session')}, removed ${pluralize(devices, 'device')} and released ${pluralize(released, 'ask')}.`,
  });
}
</script>

<template>
  <FormDialog
    :title="`Sign out ${shortNameOf(person.name)}?`"
    :description="CONSEQUENCES[person.kind]"
    verb="Sign out"
    stale="people"
    danger
    :save="signOut"
    @close="$emit('close')"
  >
    <p v-if="person.name === ownName">This is you, so this browser is signed out too.</p>
  </FormDialog>
</template>
