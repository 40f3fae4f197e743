<script setup lang="ts">
defineProps<{ path: string; title: string; source?: string; note: string }>();
</script>

<template>
  <li>
    <RouterLink :to="path" :title="source ? `${source}: ${title}` : title">
      <slot />
      <bdi class="title truncate">{{ title }}</bdi>
      <bdi v-if="source" class="source muted truncate">{{ source }}</bdi>
      <span class="note muted numeric">{{ note }}</span>
    </RouterLink>
  </li>
</template>

<style scoped>
a {
  display: flex;
  align-items: center;
  gap: 2px 8px;
  min-height: 27px;
  padding: 0 8px;
  border-radius: var(--radius);
  outline-offset: -2px;
  color: inherit;
  text-decoration: none;
}
a:hover {
  background: var(--surface-hover);
}
.title {
  flex: 1;
}
.source,
.note {
  flex: none;
  font-size: var(--text-sm);
}
.source {
  max-width: 24%;
}
.note {
  min-width: 24px;
  text-align: right;
}
@container (max-width: 480px) {
  a {
    flex-wrap: wrap;
    padding-block: 5px;
  }
  .title {
    flex-basis: 70%;
  }
  .source {
    flex-basis: 40%;
    flex-grow: 1;
    max-width: none;
  }
}
</style>
