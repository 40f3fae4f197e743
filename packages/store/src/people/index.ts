export * from './known-people.ts';
export * from './sign-ons.ts';
