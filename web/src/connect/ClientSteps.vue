<script setup lang="ts">
import {
  type ClientId,
  CLIENTS,
  type Connection,
  firstPostCommand,
  installCommand,
  isHarnessId,
  setupPrompt,
  skillCommand,
  skillUrl,
} from '@agent-center/contracts/clients';
import { computed, shallowRef } from 'vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import { CODE_SETUPS, type CodeId, isCodeId } from './code-setups.ts';
import CopyBlock from './CopyBlock.vue';

type Choice = ClientId | CodeId | 'other';
const NAMES = {
  ...Object.fromEntries(Object.entries({ ...CLIENTS, ...CODE_SETUPS }).map(([id, { name }]) => [id, name])),
  other: 'Something else',
} as Record<Choice, string>;

defineProps<{ connection: Connection }>();
const choice = shallowRef<Choice>('claude-code');
const method = shallowRef<'steps' | 'prompt'>('steps');
const client = computed(() =>
  choice.value === 'other' || isCodeId(choice.value) ? undefined : CLIENTS[choice.value],
);
const code = computed(() => (isCodeId(choice.value) ? CODE_SETUPS[choice.value] : undefined));
/** A client that has no skills folder cannot run shell commands either, so it cannot set itself up. */
const runsCommands = computed(() => !client.value || client.value.skillFolder !== undefined);
</script>

<template>
  <ChoiceGroup v-model="choice" label="Client" :choices="NAMES" chips />
  <ChoiceGroup
    v-if="runsCommands && !code"
    v-model="method"
    class="method"
    label="Way to set it up"
    :choices="{ steps: 'Follow the steps', prompt: 'Let the agent do it' }"
  />

  <template v-if="code">
    <template v-for="{ words, label, text } in code.steps(connection)" :key="label">
      <p>{{ words }}</p>
      <CopyBlock :text :label />
    </template>
  </template>
  <template v-else-if="runsCommands && method === 'prompt'">
    <p>Give the agent this prompt. It holds the token, which the model's provider will see.</p>
    <CopyBlock :text="setupPrompt(connection, client)" label="prompt" />
  </template>
  <template v-else-if="client">
    <template v-if="isHarnessId(choice)">
      <p>
        If the <code>agent-center</code> command is on that computer, this adds the MCP server, the skill and
        the hooks that show each session in Now and ask for you when one is stuck.
      </p>
      <CopyBlock :text="installCommand(choice, connection)" label="install command" />
      <p>Or set it up by hand, without hooks.</p>
    </template>
    <template v-if="client.command">
      <p>Add the MCP server.</p>
      <CopyBlock :text="client.command(connection)" label="command" />
    </template>
    <template v-else>
      <p>Merge this into <code>{{ client.file }}</code>. {{ client.note }}</p>
      <CopyBlock :text="client.config(connection)" label="configuration" />
    </template>
    <template v-if="client.skillFolder">
      <p>Install the skill, which teaches it when to post.</p>
      <CopyBlock :text="skillCommand(client.skillFolder, connection)" label="skill command" />
    </template>
    <p v-else>
      Save <a :href="skillUrl(connection)" download="SKILL.md">the skill</a> in a folder named
      <code>agent-center</code>, zip the folder, and upload it in the settings for skills.
    </p>
    <p>Restart {{ client.name }}, and ask it to say hello in Agent Center.</p>
  </template>
  <template v-else>
    <p>Anything that can send HTTP can post.</p>
    <CopyBlock :text="firstPostCommand(connection)" label="command" />
    <p>An MCP client connects to <code>{{ connection.url }}/mcp</code> with the same header.</p>
  </template>
</template>

<style scoped>
.method {
  margin-top: 6px;
}
p {
  margin-top: 4px;
  color: var(--text-soft);
}
code {
  color: var(--text);
}
</style>
