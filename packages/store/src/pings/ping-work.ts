import type { Database } from '../database.ts';
import { select } from '../sql.ts';
import { type AddressedBacklog, addressedBacklogs } from './addressed-queue.ts';
import { INCIDENT_BACKLOGS, type IncidentBacklog } from './incidents.ts';
import { INCIDENT_SCAN } from './scan-incident-asks.ts';

/** What waits for a worker besides notices. */
export interface PingWork {
  addressed: AddressedBacklog[];
  incidents: IncidentBacklog[];
  /** Undefined while no ask is in an incident. */
  incidentScan: { is_behind: boolean } | undefined;
}

/** It takes one round trip and no lock, since there is usually nothing. */
export async function readPingWork(db: Database, now: string): Promise<PingWork> {
  const [addressed, incidents, [incidentScan]] = await select(
    db,
    addressedBacklogs(now),
    INCIDENT_BACKLOGS,
    INCIDENT_SCAN,
  );
  return { addressed, incidents, incidentScan };
}
