import { startCluster } from '../support/deployments.ts';

export default async function setup(project) {
  const { site, destroy } = await startCluster();
  project.provide('site', site);
  return destroy;
}
