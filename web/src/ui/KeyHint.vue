<template>
  <kbd><slot /></kbd>
</template>

<style scoped>
kbd {
  display: inline-grid;
  flex: none;
  place-items: center;
  min-width: 18px;
  height: 18px;
  padding: 0 4px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius-sm);
  color: var(--text-muted);
  font: 500 var(--text-xs) / 1 var(--font);
}

@media (pointer: coarse), (width < 480px) {
  kbd[aria-hidden] {
    display: none;
  }
}
</style>
