export const KIND_NAMES = { admin: 'Password', viewer: 'Viewer token', sign_on: 'Single sign-on' };
export const STATUS_NAMES = { revoked: 'Revoked', signed_out: 'Signed out', lapsed: 'Away for over 30 days' };
