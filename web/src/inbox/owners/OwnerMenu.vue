<script setup lang="ts">
import { UserRound } from '@lucide/vue';
import BaseButton from '../../ui/BaseButton.vue';
import BaseMenu from '../../ui/BaseMenu.vue';
import KeyHint from '../../ui/KeyHint.vue';
import MenuItem from '../../ui/MenuItem.vue';
import { OWNER_LOOKS, verbOf } from './actions.ts';
import type { OwnerOffer } from './ownership.ts';

defineProps<{ offers: readonly OwnerOffer[] }>();
defineEmits<{ act: [offer: OwnerOffer] }>();
</script>

<template>
  <BaseMenu v-if="offers.length > 0">
    <template #trigger
      ><BaseButton variant="ghost" :icon="UserRound" label="Take, release or assign"
    /></template>
    <MenuItem
      v-for="offer in offers"
      :key="offer.action"
      :icon="OWNER_LOOKS[offer.action].icon"
      @select="$emit('act', offer)"
    >
      {{ verbOf(offer) }}
      <template #end>
        <KeyHint aria-hidden="true">{{ OWNER_LOOKS[offer.action].shortcut.replace('Shift+', '⇧ ') }}</KeyHint>
      </template>
    </MenuItem>
  </BaseMenu>
</template>
