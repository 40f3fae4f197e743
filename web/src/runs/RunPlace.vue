<script setup lang="ts">
import type { Run } from '@agent-center/contracts';
import { ArrowUpRight, Check, Folder, GitBranch, SquareTerminal } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { useKeys } from '../shell/keys.ts';
import { useCopy } from '../ui/use-copy.ts';
import { terminalLinkOf, terminalToCopy } from './wording.ts';

const { run, inRow } = defineProps<{
  run: Run;
  /** In a row, only the folder's last part is shown, and Tab passes over it. */
  inRow?: boolean;
}>();

const { isCopied, copy } = useCopy(useTemplateRef('terminal'));
const link = computed(() => terminalLinkOf(run));
const folderName = computed(() => run.folder?.split(/[/\\]/).findLast(Boolean) ?? run.folder);

const copyTerminal = (): unknown => run.terminal && copy(terminalToCopy(run.terminal));
if (!inRow) useKeys({ c: copyTerminal });
</script>

<template>
  <div class="place" :class="{ whole: !inRow }">
    <span v-if="run.folder" :title="run.folder">
      <Folder role="img" aria-label="Folder" /><bdi class="truncate">{{
        inRow ? folderName : run.folder
      }}</bdi>
    </span>
    <span v-if="run.branch" :title="run.branch">
      <GitBranch role="img" aria-label="Branch" /><bdi class="truncate">{{ run.branch }}</bdi>
    </span>
    <button
      v-if="run.terminal"
      type="button"
      :tabindex="inRow ? -1 : undefined"
      :title="`Copy ${terminalToCopy(run.terminal)}`"
      :aria-label="`Copy the terminal ${run.terminal}`"
      @click="copyTerminal"
    >
      <component :is="isCopied ? Check : SquareTerminal" />
      <bdi ref="terminal" class="truncate">{{ run.terminal }}</bdi>
    </button>
    <span v-if="run.terminal && !inRow" class="visually-hidden" role="status">{{
      isCopied ? 'Copied' : ''
    }}</span>
    <a
      v-if="link"
      :href="link.url"
      :target="link.target"
      rel="noopener noreferrer"
      :tabindex="inRow ? -1 : undefined"
      :title="link.url"
      :aria-label="`Open in ${link.label}`"
    >
      <span class="truncate">{{ link.label }}</span><ArrowUpRight />
    </a>
  </div>
</template>

<style scoped>
/* Short parts keep their width, and long ones share what is left. */
.place {
  display: grid;
  grid-auto-columns: minmax(0, max-content);
  grid-auto-flow: column;
  gap: 10px;
  color: var(--text-soft);
  font-size: var(--text-sm);
}

.place > * {
  display: flex;
  align-items: center;
  gap: 4px;
  max-width: 100%;
}

.lucide {
  width: 13px;
  height: 13px;
  color: var(--text-muted);
}

/* They lie above the link that covers a row. */
button,
a {
  position: relative;
  height: 24px;
  padding: 0 6px;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: var(--surface-raised);
  color: inherit;
  text-decoration: none;
}

:is(button, a):hover {
  background: var(--surface-active);
  color: var(--text);
}

.whole {
  display: flex;
  flex-wrap: wrap;
  gap: 8px 12px;
  font-size: inherit;
}

.whole > span > bdi {
  overflow-wrap: anywhere;
  white-space: normal;
}
</style>
