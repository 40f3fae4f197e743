// A hook gives up after 1.5 seconds, which a busy machine can spend on starting Node.
// Loaded before a hook, this slows its clock and timers, so that what it does no longer depends on the machine's speed.
const FACTOR = 20;

const [realSetTimeout, realTimeoutSignal] = [setTimeout, AbortSignal.timeout];
globalThis.setTimeout = (callback, ms, ...args) => realSetTimeout(callback, ms * FACTOR, ...args);
AbortSignal.timeout = (ms) => realTimeoutSignal(ms * FACTOR);
const realNow = performance.now.bind(performance);
performance.now = () => realNow() / FACTOR;

// The processes that the hook starts keep their real timers, so that their retries are not slowed.
process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(`--import=${import.meta.url}`, '');
