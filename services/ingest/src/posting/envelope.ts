import { type AgentIdentity, type Message, newMessageId } from '@agent-center/contracts';

interface Sender {
  caller: AgentIdentity;
  requestId: string;
  headers: { prefer?: string };
}

export type Envelope = Pick<Message, 'id' | 'agent_id' | 'at' | 'request_id' | 'reply'>;

/** The id is what makes a redelivery harmless, with or without an idempotency key. */
export function envelopeFor({ caller, requestId, headers }: Sender, reply: Message['reply']): Envelope {
  const now = new Date();
  const waits = !headers.prefer || !/\brespond-async\b/i.test(headers.prefer);
  return {
    id: newMessageId(now.getTime()),
    agent_id: caller.id,
    at: now.toISOString(),
    request_id: requestId,
    reply: waits ? reply : undefined,
  };
}
