import { query } from './postgres.ts';

/** Lets an hour pass for a fleet's snoozes. */
export const endSnoozes = ({ databaseUrl }, fleet) =>
  query(databaseUrl, `UPDATE cards SET snoozed_until = snoozed_until - interval '1 hour' WHERE fleet = $1`, [
    fleet,
  ]);
