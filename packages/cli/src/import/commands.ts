import type { Command } from 'commander';

export const importCommands: (() => Command)[] = [];
