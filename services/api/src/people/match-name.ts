export { matchName, shortNameOf } from '@agent-center/contracts';
