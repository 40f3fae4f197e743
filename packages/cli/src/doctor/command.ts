import type { Command } from 'commander';
import { manageCommand } from '../manage/connect.ts';
import type { DoctorOptions } from './doctor.ts';

export function doctorCommand(): Command {
  return manageCommand(
    'doctor',
    'Check the address, the tokens, the queue, the worker, destinations and the hooks',
  ).action(async (options: DoctorOptions) => (await import('./doctor.ts')).doctor(options));
}
