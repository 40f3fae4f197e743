<script setup lang="ts">
import { useMutation } from '@tanstack/vue-query';
import { onMounted, ref, useTemplateRef } from 'vue';
import { explain } from '../api/client.ts';
import BrandMark from '../shell/BrandMark.vue';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import { signIn } from './session.ts';

const password = ref('');
const field = useTemplateRef('field');
const { mutate, error, isPending } = useMutation({
  mutationFn: () => signIn(password.value),
  onError() {
    password.value = '';
    field.value?.focus();
  },
});

onMounted(() => {
  document.title = 'Sign in · Agent Center';
  field.value?.focus();
});
</script>

<template>
  <main>
    <form @submit.prevent="mutate()">
      <BrandMark class="mark" />
      <h1>Sign in to Agent Center</h1>
      <BaseInput
        ref="field"
        v-model="password"
        label="Password"
        type="password"
        autocomplete="current-password"
        required
        hint="The server's ADMIN_PASSWORD."
        :error="error ? explain(error) : undefined"
      />
      <BaseButton type="submit" variant="primary" :busy="isPending">Sign in</BaseButton>
    </form>
  </main>
</template>

<style scoped>
main {
  display: grid;
  place-items: center;
  min-height: 100dvh;
  padding: 16px 16px 12dvh;
}

form {
  --control-height: 38px;
  display: grid;
  gap: 16px;
  width: min(360px, 100%);
  padding: 32px 28px 28px;
  border: 1px solid var(--border);
  border-radius: 14px;
  background: var(--surface);
  box-shadow: var(--shadow-sm);
}

.mark {
  width: 40px;
  height: 40px;
  margin-inline: auto;
}

h1 {
  margin-bottom: 8px;
  font-size: 1.125rem;
  letter-spacing: -0.01em;
  text-align: center;
}
</style>
