<script setup lang="ts">
import BaseButton from '../../ui/BaseButton.vue';
import BaseDialog from '../../ui/BaseDialog.vue';
import type { Request } from '../triage/requests.ts';
import { describeOthers } from './use-owners.ts';

const { request } = defineProps<{ request: Request }>();
defineEmits<{ confirm: []; close: [] }>();

const [verb, effect] =
  request.action === 'take'
    ? ['Take over', 'You would become the owner.']
    : ['Release', 'There would be no owner, and any escalation would start again.'];
</script>

<template>
  <BaseDialog
    open
    :title="`${verb}?`"
    :description="`${describeOthers(request)} ${effect}`"
    @update:open="$emit('close')"
  >
    <template #footer>
      <BaseButton @click="$emit('close')">Cancel</BaseButton>
      <BaseButton variant="primary" @click="$emit('confirm')">{{ verb }}</BaseButton>
    </template>
  </BaseDialog>
</template>
