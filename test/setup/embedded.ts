import { startEmbedded } from '../support/deployments.ts';

export default async function setup(project) {
  const { site, destroy } = await startEmbedded();
  project.provide('site', site);
  return destroy;
}
