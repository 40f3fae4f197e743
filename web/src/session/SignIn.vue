<script setup lang="ts">
import { useMutation } from '@tanstack/vue-query';
import { useAsyncState } from '@vueuse/core';
import { computed, onMounted, ref, useTemplateRef } from 'vue';
import { useRoute } from 'vue-router';
import { api, errorMessage } from '../api/client.ts';
import BrandMark from '../shell/BrandMark.vue';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import { signIn } from './session.ts';

const SIGN_ON_ERRORS: Partial<Record<string, string>> = {
  'no-group': 'None of your groups has access here. Ask an admin to add one.',
  'too-many-groups':
    "You are in too many groups for the provider to list. Ask an admin to read the server's log.",
  unverified: 'Your email address is not verified. Verify it with the provider, and try again.',
  refused: 'The sign-on was cancelled or took too long. Try again.',
  unavailable: "The sign-on did not go through. The server's log says why.",
};

const route = useRoute();
const refusal = computed(() => SIGN_ON_ERRORS[String(route.query.sso)]);
// This does not use the query cache, because signing out clears that just as this page appears.
const { state: methods } = useAsyncState(
  async () => (await api.callWithRetries('GET /api/v1/session')).body,
  undefined,
);

function signOn(): void {
  location.assign(
    `${api.url}/api/v1/sso/start?${new URLSearchParams({ next: refusal.value ? '/' : route.fullPath })}`,
  );
}

/** An agent token is sent as a token too, so that the server can say why it does not sign in. */
const TOKEN = /\banv?_[\w-]{20,}/;

const hasPassword = computed(() => methods.value?.password !== false);
const secret = ref('');
const field = useTemplateRef('field');
const { mutate, error, isPending } = useMutation({
  mutationFn: () =>
    signIn(
      hasPassword.value && !TOKEN.test(secret.value) ? { password: secret.value } : { token: secret.value },
    ),
  onError() {
    secret.value = '';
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
      <p v-if="refusal" class="refusal" role="alert">{{ refusal }}</p>
      <BaseButton v-if="methods?.sso" variant="primary" @click="signOn"
        >Continue with single sign-on</BaseButton
      >
      <BaseInput
        ref="field"
        v-model="secret"
        :label="hasPassword ? 'Password or viewer token' : 'Viewer token'"
        type="password"
        autocomplete="current-password"
        required
        :hint="`The token that an admin gave you${hasPassword ? ', or ADMIN_PASSWORD' : ''}.`"
        :error="error ? errorMessage(error) : undefined"
      />
      <BaseButton type="submit" :variant="methods?.sso ? 'secondary' : 'primary'" :busy="isPending"
        >Sign in</BaseButton
      >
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

.refusal {
  color: var(--danger);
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
