<script setup lang="ts" generic="Point extends { start: string }">
import { computed, shallowRef } from 'vue';
import type { Scale } from './scales.ts';
import { stepNames } from './step-names.ts';

const { over, series, scale, stacked } = defineProps<{
  label: string;
  over: { step_seconds: number; points: Point[] };
  /** The series, in order from the bottom of a bar to its top. */
  series: { name: string; tone: 'accent' | 'faint' | 'ask'; of: (point: Point) => number | null }[];
  scale: Scale;
  /** Whether the values add up. If not, each one includes the one below it, as a maximum includes a mean. */
  stacked?: boolean;
}>();

const steps = computed(() =>
  over.points.map((point) => {
    let top = 0;
    const bars = series.map(({ name, tone, of }) => {
      const [value, from] = [of(point), top];
      top = stacked ? top + (value ?? 0) : Math.max(top, value ?? 0);
      return { name, tone, from, top, text: value === null ? 'none' : scale.format(value) };
    });
    return { ...stepNames(point.start, over.step_seconds), bars, top };
  }),
);
const ceiling = computed(() => scale.ceiling(Math.max(...steps.value.map(({ top }) => top))));
const ticks = computed(() =>
  [0, 0.5, 1].map((part) => steps.value[Math.round(part * (steps.value.length - 1))]?.tick),
);

/**
 * The selected step. An invisible slider covers the plot, so that keys, touch and screen readers can pick
 * one.
 */
const chosen = shallowRef<number>();
const step = computed(() => steps.value[chosen.value ?? steps.value.length - 1]);
const valueText = computed(
  () => `${step.value?.name}: ${step.value?.bars.map(({ name, text }) => `${name} ${text}`).join(', ')}`,
);

function selectStepAt({ offsetX, currentTarget }: PointerEvent): void {
  const index = Math.floor((offsetX / (currentTarget as Element).clientWidth) * steps.value.length);
  chosen.value = Math.max(0, Math.min(index, steps.value.length - 1));
}
</script>

<template>
  <figure class="numeric">
    <div class="values muted" aria-hidden="true">
      <span v-for="part in [1, 0.5, 0]" :key="part">{{ scale.tick(ceiling * part) }}</span>
    </div>
    <div class="plot">
      <svg :viewBox="`0 0 ${steps.length} 1`" preserveAspectRatio="none" aria-hidden="true">
        <rect v-if="chosen !== undefined" class="chosen" :x="chosen" width="1" height="1" />
        <path :d="[0, 0.5, 1].map((y) => `M0 ${y}h${steps.length}`).join('')" />
        <g v-for="({ bars }, index) in steps" :key="index">
          <rect
            v-for="{ name, tone, from, top } in bars"
            :key="name"
            :class="tone"
            :x="index + 0.12"
            width="0.76"
            :y="1 - top / ceiling"
            :height="(top - from) / ceiling"
          />
        </g>
      </svg>
      <input
        type="range"
        :max="steps.length - 1"
        :value="chosen ?? steps.length - 1"
        :aria-label="label"
        :aria-valuetext="valueText"
        @input="chosen = ($event.target as HTMLInputElement).valueAsNumber"
        @pointermove="selectStepAt"
        @pointerleave="$event.pointerType === 'mouse' && (chosen = undefined)"
        @focus="chosen ??= steps.length - 1"
        @blur="chosen = undefined"
      />
    </div>
    <div class="times muted" aria-hidden="true">
      <b v-if="chosen !== undefined" class="when">{{ step?.name }}</b>
      <template v-else><span v-for="(tick, index) in ticks" :key="index">{{ tick }}</span></template>
    </div>
    <figcaption class="muted">
      <span v-for="{ name, tone, text } in step?.bars" :key="name" class="key" :class="tone"
        >{{ name }} <b v-if="chosen !== undefined">{{ text }}</b></span
      >
    </figcaption>
  </figure>
</template>

<style scoped>
figure {
  display: grid;
  flex: 1;
  grid-template: minmax(130px, 1fr) auto auto / 38px minmax(0, 1fr);
  gap: 6px 8px;
  margin-top: 6px;
  font-size: var(--text-xs);
}
.values,
.times {
  display: flex;
  justify-content: space-between;
}
.values {
  flex-direction: column;
  align-items: end;
  margin-block: -8px;
}
.times,
figcaption {
  grid-column: 2;
}
.plot {
  position: relative;
}
svg,
input {
  position: absolute;
  width: 100%;
  height: 100%;
  margin: 0;
  overflow: visible;
}
input {
  opacity: 0;
}
.plot:has(:focus-visible) {
  outline: 2px solid var(--accent);
  outline-offset: 2px;
}
path {
  stroke: var(--border);
  vector-effect: non-scaling-stroke;
}
rect {
  fill: var(--tone);
}
.chosen {
  --tone: var(--surface-active);
}
.accent {
  --tone: var(--accent);
}
.faint {
  --tone: light-dark(#b9bbf3, #b4b6fc);
}
.ask {
  --tone: light-dark(#e08a12, #f2b25c);
}
figcaption {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
  font-size: var(--text-sm);
  white-space: nowrap;
}
.key::before {
  content: '';
  display: inline-block;
  width: 8px;
  height: 8px;
  margin-right: 5px;
  border-radius: 2px;
  background: var(--tone);
}
b {
  color: var(--text);
  font-weight: 600;
}
.when {
  margin-inline: auto;
}
@media (max-width: 600px) {
  figcaption {
    grid-column: 1 / -1;
    column-gap: 8px;
  }
}
</style>
