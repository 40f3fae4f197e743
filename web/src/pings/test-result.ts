import type { Ping } from '@agent-center/contracts';
import { toast } from '../ui/toasts.ts';

export function showTestResult({ status, detail }: Ping, what: 'test' | 'digest' = 'test'): void {
  if (status === 'sent') toast({ message: `The ${what} was sent` });
  else if (status === 'failed')
    toast({ tone: 'danger', message: `The ${what} failed`, detail: detail ?? undefined });
  else
    toast({
      tone: 'warning',
      message: `The ${what} has not gone out yet`,
      detail: detail ? `It will be tried again. ${detail}` : 'It is slow to answer, or no worker is running.',
    });
}
