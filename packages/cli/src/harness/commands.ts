import type { Command } from 'commander';

export const harnessCommands: (() => Command)[] = [];
