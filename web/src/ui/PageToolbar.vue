<template>
  <div class="page-toolbar"><slot /></div>
</template>

<style scoped>
.page-toolbar {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px;
  padding: 8px 16px;
  border-bottom: 1px solid var(--border);
}
</style>
