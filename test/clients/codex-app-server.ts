import { expect } from 'vitest';
import { jsonLines, type startProgram } from '../support/terminal.ts';

/** Drives `codex app-server` as Codex's own interfaces do, since `codex exec` never asks for a permission. */
export async function codexAppServer(running: ReturnType<typeof startProgram>) {
  const write = (message: object) => running.child.stdin.write(`${JSON.stringify(message)}\n`);
  async function received(matches: (message) => boolean) {
    const find = () => jsonLines(running.stdout).find(matches);
    await expect.poll(find).toBeDefined();
    return find();
  }
  async function call(method: string, params: object) {
    const id = crypto.randomUUID();
    write({ id, method, params });
    const { result, error } = await received((message) => message.id === id);
    expect(error).toBeUndefined();
    return result;
  }

  await call('initialize', { clientInfo: { name: 'test', version: '1' } });
  write({ method: 'initialized' });
  return {
    /** Does what a person does in /hooks. */
    async trustsHooks() {
      const [{ hooks }] = (await call('hooks/list', {})).data;
      const value = Object.fromEntries(
        hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
      );
      await call('config/value/write', { keyPath: 'hooks.state', value, mergeStrategy: 'upsert' });
    },
    /** Starts a session with one prompt, and returns its id. */
    async prompts(text: string, approvalsReviewer: 'user' | 'auto_review'): Promise<string> {
      const settings = { approvalPolicy: 'on-request', sandbox: 'read-only', approvalsReviewer };
      const { thread } = await call('thread/start', settings);
      await call('turn/start', { threadId: thread.id, input: [{ type: 'text', text }] });
      return thread.id;
    },
    announces: (method: string) => received((message) => message.method === method),
    answers: ({ id }, decision: string) => write({ id, result: { decision } }),
  };
}
