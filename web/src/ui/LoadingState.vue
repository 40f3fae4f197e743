<script setup lang="ts">
const { rows = 8 } = defineProps<{ rows?: number }>();
</script>

<template>
  <div class="loading" role="status" aria-label="Loading">
    <div v-for="row in rows" :key="row" class="row" :style="{ opacity: 1 - (row - 1) / rows }">
      <span :style="{ width: `${45 + ((row * 37) % 40)}%` }" />
      <span :style="{ width: `${18 + ((row * 23) % 20)}%` }" />
    </div>
  </div>
</template>

<style scoped>
/* It appears late, so that a quick load shows no flash of grey. */
.loading {
  overflow: hidden;
  animation: rise 200ms 150ms backwards;
}

.row {
  display: grid;
  align-content: center;
  gap: 10px;
  height: 58px;
  padding: 0 20px;
}

span {
  height: 9px;
  border-radius: 5px;
  background: var(--surface-active);
  animation: pulse 900ms ease-in-out infinite alternate;
}

@keyframes pulse {
  to {
    opacity: 0.5;
  }
}
</style>
