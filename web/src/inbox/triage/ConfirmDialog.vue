<script setup lang="ts">
import { MAX_UNDOABLE } from '@agent-center/contracts/bulk-limits';
import { exact } from '../../format/numbers.ts';
import BaseButton from '../../ui/BaseButton.vue';
import BaseDialog from '../../ui/BaseDialog.vue';
import { countCards } from '../list/rows.ts';
import { LOOKS } from './actions.ts';
import type { Request } from './requests.ts';

defineProps<{ request: Request }>();
defineEmits<{ confirm: []; close: [] }>();
</script>

<template>
  <BaseDialog
    open
    :title="
      request.matching
        ? `Change all that ${request.matching.except.length ? 'are selected' : 'match'}?`
        : `Change ${exact(countCards(request.rows))} cards?`
    "
    :description="`If more than ${exact(MAX_UNDOABLE)} cards change, this cannot be undone.`"
    @update:open="$emit('close')"
  >
    <template #footer>
      <BaseButton @click="$emit('close')">Cancel</BaseButton>
      <BaseButton variant="primary" @click="$emit('confirm')">{{ LOOKS[request.action].verb }}</BaseButton>
    </template>
  </BaseDialog>
</template>
