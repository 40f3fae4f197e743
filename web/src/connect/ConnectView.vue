<script setup lang="ts">
import { onUnmounted, shallowRef, watch } from 'vue';
import { api } from '../api/client.ts';
import PageHeader from '../ui/PageHeader.vue';
import ClientSteps from './ClientSteps.vue';
import { connecting as agent } from './connecting.ts';
import FirstPost from './FirstPost.vue';
import NameAgent from './NameAgent.vue';
import NewToken from './NewToken.vue';
import SetupStep from './SetupStep.vue';

const hasPosted = shallowRef(false);
watch(agent, () => (hasPosted.value = false));
onUnmounted(() => (agent.value = undefined));
</script>

<template>
  <PageHeader title="Connect an agent" />
  <div class="page">
    <ol>
      <SetupStep :number="1" title="Name it" :state="agent ? 'done' : 'current'">
        <template v-if="agent">
          <p><bdi>{{ agent.name }}</bdi> is in the fleet <bdi>{{ agent.fleet }}</bdi>.</p>
          <NewToken :token="agent.token" />
        </template>
        <NameAgent v-else />
      </SetupStep>
      <SetupStep
        :number="2"
        title="Set up its client"
        :state="hasPosted ? 'done' : agent ? 'current' : 'later'"
      >
        <ClientSteps v-if="agent" :connection="{ url: api.url, token: agent.token }" />
        <p v-else>
          Claude Code, Codex, Cursor, Python, LangGraph, OpenTelemetry and others, or anything that can send
          HTTP.
        </p>
      </SetupStep>
      <SetupStep :number="3" title="See its first post or run" :state="hasPosted ? 'done' : 'later'">
        <FirstPost v-if="agent" :agent @arrive="hasPosted = true" />
        <p v-else>This page notices when it arrives.</p>
      </SetupStep>
    </ol>
  </div>
</template>

<style scoped>
.page {
  position: relative;
  flex: 1;
  overflow-y: auto;
}
ol {
  max-width: 740px;
  margin: 0 auto;
  padding: 28px 16px 0;
}
</style>
