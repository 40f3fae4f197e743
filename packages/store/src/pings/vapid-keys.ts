import type { Database } from '../database.ts';

export interface VapidKeys {
  publicKey: string;
  privateKey: string;
}

/** The first replica to ask makes them, and they are kept for good: new keys would void every device. */
export async function loadVapidKeys(db: Database, make: () => VapidKeys): Promise<VapidKeys> {
  const kept = await db.vapidKeys.findFirst();
  if (kept) return { publicKey: kept.public_key, privateKey: kept.private_key };
  const { publicKey: public_key, privateKey: private_key } = make();
  await db.vapidKeys.createMany({ data: { id: true, public_key, private_key }, skipDuplicates: true });
  return loadVapidKeys(db, make);
}
