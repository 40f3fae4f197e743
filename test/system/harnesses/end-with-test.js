// A hook's background sender outlives the hook, and would write into a home while that is being removed.
// Loaded before a program, this ends it when its test hangs up, or at once if the test is already over.
import { once } from 'node:events';
import { connect } from 'node:net';

const test = connect(process.env.TEST_SOCKET);
for (const event of ['error', 'end']) test.on(event, () => process.exit(1));
await once(test, 'connect');
test.resume().unref();
