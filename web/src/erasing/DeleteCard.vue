<script setup lang="ts">
import { withoutTimeLimit } from '@agent-center/client/core';
import type { Card } from '@agent-center/contracts';
import { Trash2 } from '@lucide/vue';
import { ref } from 'vue';
import { api } from '../api/client.ts';
import BaseButton from '../ui/BaseButton.vue';
import FormDialog from '../ui/FormDialog.vue';
import { toast } from '../ui/toasts.ts';

const { card } = defineProps<{ card: Card }>();
const emit = defineEmits<{ deleted: [] }>();

const isAsking = ref(false);

async function deleteCard(): Promise<void> {
  await api.call('DELETE /api/v1/notifications/:id', {
    params: { id: card.id },
    signal: withoutTimeLimit(undefined),
  });
  toast({ message: 'Deleted the card' });
  emit('deleted');
}
</script>

<template>
  <section>
    <div><BaseButton variant="danger" :icon="Trash2" @click="isAsking = true">Delete card</BaseButton></div>
    <FormDialog
      v-if="isAsking"
      title="Delete this card?"
      description="Its history and its notes go with it, and this cannot be undone. If its agent posts again, that opens a new card."
      verb="Delete"
      stale="audit"
      danger
      :save="deleteCard"
      @close="isAsking = false"
    >
      <p>To remove a secret wherever it is, <RouterLink to="/erase">erase the text</RouterLink> first.</p>
    </FormDialog>
  </section>
</template>
