<script setup lang="ts">
import type { VNodeChild } from 'vue';
import { renderMarkdown } from './markdown.ts';

defineProps<{ text: string }>();

const Rendered = ({ text }: { text: string }): VNodeChild => renderMarkdown(text);
</script>

<template>
  <div class="markdown"><Rendered :text /></div>
</template>

<style>
.markdown {
  line-height: 1.6;
  overflow-wrap: anywhere;

  :is(p, ul, ol, pre, table, blockquote, h3, h4, hr) {
    margin-block: 0.7em 0;
  }

  & > :first-child,
  :is(li, blockquote) > :first-child,
  li > :is(ul, ol) {
    margin-top: 0;
  }

  h3 {
    font-size: 1.08em;
  }

  :is(ul, ol) {
    padding-inline-start: 1.5em;
  }

  blockquote {
    margin-inline: 0;
    padding-inline-start: 12px;
    border-inline-start: 2px solid var(--border-strong);
    color: var(--text-soft);
  }

  :not(pre) > code {
    padding: 1px 4px;
    border-radius: var(--radius-sm);
    background: var(--surface-hover);
  }

  pre {
    padding: 10px 12px;
    overflow-x: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }

  hr {
    border: 0;
    border-top: 1px solid var(--border);
  }

  table {
    display: block;
    overflow-x: auto;
    border-collapse: collapse;
    overflow-wrap: normal;
  }

  :is(th, td) {
    padding: 4px 10px;
    border: 1px solid var(--border);
    text-align: start;

    &.center {
      text-align: center;
    }

    &.right {
      text-align: right;
    }
  }

  th {
    background: var(--surface-sunken);
    font-weight: 550;
  }

  .task {
    list-style: none;
    text-indent: -1.2em;
  }

  .verbatim {
    white-space: pre-wrap;
  }
}
</style>
