export interface Verdict {
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
  fix?: string;
}

export interface Finding extends Verdict {
  check: string;
}

export const ok = (detail: string): Verdict => ({ status: 'ok', detail });
export const skipped = (detail: string): Verdict => ({ status: 'skipped', detail });
export const warning = (detail: string, fix: string): Verdict => ({ status: 'warning', detail, fix });
export const failed = (detail: string, fix?: string): Verdict => ({ status: 'failed', detail, fix });
