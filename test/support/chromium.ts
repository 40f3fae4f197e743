import { chromium } from 'playwright-core';
import { pathOf } from './programs.ts';

/** Chromium takes this name to loopback, yet does not trust it as it trusts localhost: no secure context. */
export const PLAIN_HOST = 'agent-center.test';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
];

export const launchBrowser = () => chromium.launch({ executablePath: pathOf('chromium'), args: FLAGS });
