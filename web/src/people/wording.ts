import type { PersonSummary } from '@agent-center/contracts';

export const KIND_NAMES = { admin: 'Password', viewer: 'Viewer token', sign_on: 'Single sign-on' };
export const STATUS_NAMES = { revoked: 'Revoked', signed_out: 'Signed out', lapsed: 'Away for over 30 days' };

/** Someone whose name was never recorded keeps the word "subject", which says where to look them up. */
export const nameOf = ({ name }: Pick<PersonSummary, 'name'>): string =>
  name.replace(/^(viewer|person):/, '');
