<script setup lang="ts">
import { Layers } from '@lucide/vue';
import { PopoverContent, PopoverPortal, PopoverRoot, PopoverTrigger } from 'reka-ui';
import { shallowRef } from 'vue';
import BaseButton from '../ui/BaseButton.vue';
import FleetOptions from './FleetOptions.vue';

const fleet = defineModel<string>({ required: true });
const isOpen = shallowRef(false);

function pick(name: string): void {
  fleet.value = name;
  isOpen.value = false;
}
</script>

<template>
  <PopoverRoot v-model:open="isOpen">
    <PopoverTrigger as-child>
      <BaseButton :icon="Layers"><span class="name truncate">{{ fleet || 'All fleets' }}</span></BaseButton>
    </PopoverTrigger>
    <PopoverPortal>
      <PopoverContent class="popup" align="start" :side-offset="4" :collision-padding="8">
        <FleetOptions :chosen="fleet" @pick="pick" />
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style scoped>
.name {
  max-width: min(200px, 22vw);
}
</style>
