<script setup lang="ts">
import { ago, fullTime, now } from '../format/time.ts';

defineProps<{ time: string }>();
</script>

<template>
  <time :datetime="time" :title="fullTime(time)">{{ ago(time, now) }}</time>
</template>
