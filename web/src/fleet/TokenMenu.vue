<script setup lang="ts">
import { Ban, Ellipsis, KeyRound } from '@lucide/vue';
import BaseButton from '../ui/BaseButton.vue';
import BaseMenu from '../ui/BaseMenu.vue';
import MenuItem from '../ui/MenuItem.vue';
import { type Holder, nameOf, type TokenChange } from './token-change.ts';

defineProps<{ holder: Holder }>();
defineEmits<{ change: [TokenChange] }>();
</script>

<template>
  <BaseMenu>
    <template #trigger
      ><BaseButton variant="ghost" :icon="Ellipsis" :label="`Manage ${nameOf(holder)}`"
    /></template>
    <MenuItem :icon="KeyRound" @select="$emit('change', { action: 'rotate', holder })">
      {{ holder.revoked_at ? 'Issue a new token' : 'Rotate token' }}
    </MenuItem>
    <MenuItem
      v-if="!holder.revoked_at"
      :icon="Ban"
      danger
      @select="$emit('change', { action: 'revoke', holder })"
      >Revoke token</MenuItem
    >
  </BaseMenu>
</template>
