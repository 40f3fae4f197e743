<script setup lang="ts">
import { useEventListener } from '@vueuse/core';
import { onBeforeRouteLeave } from 'vue-router';
import BaseButton from './BaseButton.vue';
import BaseDialog from './BaseDialog.vue';

defineProps<{ title: string; description?: string }>();
const emit = defineEmits<{ close: [] }>();

// The server keeps no copy that it could show again, so neither Back nor a reload may take it away unasked.
onBeforeRouteLeave(() => false);
useEventListener('beforeunload', (event) => event.preventDefault());
</script>

<template>
  <BaseDialog open wide persistent :title :description @update:open="emit('close')">
    <slot />
    <template #footer>
      <slot name="actions" />
      <BaseButton variant="primary" @click="emit('close')">Done</BaseButton>
    </template>
  </BaseDialog>
</template>
