// The parts of the SDK that the dashboard's first script needs, without the methods of `Client`.
export { withoutTimeLimit } from './methods/arguments.ts';
export { markSeen } from './seen.ts';
export { follow } from './stream.ts';
export { Transport } from './transport.ts';
