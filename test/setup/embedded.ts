import { startEmbedded, TO_LOOPBACK } from '../support/deployments.ts';

export default async function setup(project) {
  const { site, destroy } = await startEmbedded(TO_LOOPBACK);
  project.provide('site', site);
  return destroy;
}
