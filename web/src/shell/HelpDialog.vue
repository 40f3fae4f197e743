<script setup lang="ts">
import { computed } from 'vue';
import { useRoute } from 'vue-router';
import { TRIAGE_KEYS } from '../inbox/triage/actions.ts';
import { may } from '../session/session.ts';
import BaseDialog from '../ui/BaseDialog.vue';
import KeyHint from '../ui/KeyHint.vue';
import { isHelpOpen } from './layout.ts';
import { NOW } from './pages.ts';

type Groups = Record<string, Record<string, string[]>>;

const FOR_RESPONDERS: Groups = {
  Triage: {
    ...Object.fromEntries(Object.entries(TRIAGE_KEYS).map(([key, effect]) => [effect, [key]])),
    'Mute like this': ['M'],
    Undo: ['Z'],
  },
  Team: { 'Take, or take over': ['T'], Release: ['R'], Assign: ['⇧ A'], 'Write a note': ['C'] },
  Select: {
    'Select a card': ['X'],
    'Extend the selection': ['⇧ J', '⇧ K'],
    'Select all that match': ['A'],
    'Merge into one blocker': ['G'],
  },
};

const FOR_RUNS = {
  'Next run': ['J', '↓'],
  'Previous run': ['K', '↑'],
  'Open its timeline': ['Enter'],
  'Open its editor, or its link': ['O'],
  'Copy its terminal': ['C'],
  Close: ['Esc'],
};

const route = useRoute();
const groups = computed((): Groups => {
  const responds = may('responder');
  const toPages = {
    'Switch view': ['1–5'],
    ...(responds && { 'Go to Mine': ['6'] }),
    'Go to Now': ['7'],
    'Go to the Digest': ['8'],
  };
  if (route.path === NOW.path)
    return { Runs: FOR_RUNS, Find: { Search: ['/'], ...toPages, 'These shortcuts': ['?'] } };
  return {
    Move: {
      'Next card': ['J', '↓'],
      'Previous card': ['K', '↑'],
      [responds ? 'Open, and mark read' : 'Open']: ['Enter'],
      'Open the link': ['O'],
      [responds ? 'Close, or clear the selection' : 'Close']: ['Esc'],
      'Show new cards': ['.'],
      ...toPages,
    },
    ...(responds && FOR_RESPONDERS),
    Find: { Search: ['/'], Filter: ['F'], Period: ['P'], 'These shortcuts': ['?'] },
  };
});
</script>

<template>
  <BaseDialog v-model:open="isHelpOpen" title="Keyboard shortcuts" wide>
    <div class="groups">
      <section v-for="(shortcuts, group) in groups" :key="group">
        <h3 class="muted">{{ group }}</h3>
        <dl>
          <div v-for="(keys, effect) in shortcuts" :key="effect">
            <dt>{{ effect }}</dt>
            <dd>
              <KeyHint v-for="key in keys" :key>{{ key }}</KeyHint>
            </dd>
          </div>
        </dl>
      </section>
    </div>
  </BaseDialog>
</template>

<style scoped>
.groups {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(240px, 1fr));
  gap: 20px 40px;
}

h3 {
  margin-bottom: 4px;
  font-size: var(--text-sm);
  font-weight: 500;
}

dl > div {
  display: flex;
  align-items: center;
  justify-content: space-between;
  height: 28px;
}

dd {
  display: flex;
  gap: 4px;
}
</style>
