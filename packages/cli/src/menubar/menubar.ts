import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Card, Client, Counts } from '@agent-center/client';
import { absolutePath, homeFolder, setting } from '../common/environment.ts';
import { warn } from '../common/output.ts';
import { actAs, chooseTarget, type Target, type TargetOptions } from '../profiles/index.ts';
import { takeNewBlockers } from './announced-blockers.ts';
import { takeNewAsks } from './announced.ts';
import { announce } from './banners.ts';
import { click } from './clicks.ts';
import { type App, render } from './lines.ts';
import { type Feed, menuOf } from './menu.ts';
import { pluginScript, thisCommand } from './plugin-script.ts';
import { takeNewReminders } from './reminders.ts';
import { isBlockerRow, readRows, type Row } from './rows.ts';

const SHOWN = { asks: 20, activity: 10 };
/** How many of the latest rows are searched for new ones, and for those whose snooze has run out. */
const MAX_ANNOUNCED = 200;
/** There are no retries, because the app runs the plugin again soon. */
const TIMEOUTS = { timeoutMs: 8000, retryForMs: 0 };

export interface MenubarOptions extends TargetOptions {
  app?: App;
  banners: boolean;
  script?: boolean;
  plugin?: string;
  click?: string;
}

function runningApp(): App {
  if (setting('ARGOS_VERSION')) return 'argos';
  return setting('SWIFTBAR') ? 'swiftbar' : 'xbar';
}

/** Version 1.0.0 of the server does not count rows, and there each ask is one. */
const countRows = (counts: Partial<Counts>): number => counts.attention_rows ?? counts.attention ?? 0;

interface Latest {
  unreadRows: Row[];
  /** These include read ones, since people often read an ask and then snooze it. */
  asks: Card[];
}

async function readLatest(client: Client): Promise<Latest> {
  const [unreadRows, { items }] = await Promise.all([
    readRows(client, { unread: true }, MAX_ANNOUNCED),
    client.page({ category: 'attention', limit: MAX_ANNOUNCED }),
  ]);
  return { unreadRows, asks: items };
}

async function readFeed(client: Client, { banners }: MenubarOptions): Promise<Feed & { latest?: Latest }> {
  const [caller, { counts }, asks, activity, latest] = await Promise.all([
    client.me(),
    client.facets(),
    readRows(client, { order: 'priority' }, SHOWN.asks),
    client.page({ category: 'activity', unread: true, limit: SHOWN.activity }),
    banners ? readLatest(client) : undefined,
  ]);
  return {
    url: client.url,
    roles: 'roles' in caller ? caller.roles : undefined,
    needsYou: { rows: asks, total: countRows(counts) },
    unreadActivity: { rows: activity.items, total: counts.activity_unread },
    latest,
  };
}

async function announceNew({ url, profile = '' }: Target, { unreadRows, asks }: Latest): Promise<void> {
  const name = createHash('sha256').update(`${url} ${profile}`).digest('hex').slice(0, 16);
  const path = join(homeFolder(), 'menubar', name);
  try {
    const { fresh, wasBlocked } = takeNewBlockers(`${path}-blockers.json`, unreadRows.filter(isBlockerRow));
    const newAsks = takeNewAsks(
      `${path}.json`,
      unreadRows.filter((row): row is Card => !isBlockerRow(row)),
    );
    const news = [...fresh, ...newAsks.filter((ask) => !wasBlocked(ask))];
    await announce([...news, ...takeNewReminders(`${path}-reminders.json`, asks, news)]);
  } catch (error) {
    warn(`New asks cannot be announced: ${(error as Error).message}`);
  }
}

/** A failure is drawn as a menu too, because for a failing exit code the app shows only that something went wrong. */
async function draw(options: MenubarOptions): Promise<void> {
  const app = options.app ?? runningApp();
  try {
    const target = chooseTarget(options);
    const feed = await actAs(target, 'viewer', (client) => readFeed(client, options), TIMEOUTS);
    const self = options.plugin ? [absolutePath(options.plugin)] : thisCommand(target);
    console.log(render(feed.needsYou.total ? `● ${feed.needsYou.total}` : '○', menuOf(feed, self), app));
    if (feed.latest) await announceNew(target, feed.latest);
  } catch (error) {
    const lines = (error as Error).message.match(/\S.{0,79}(?=\s|$)|\S{80}/g) ?? [];
    console.log(render('⚠', [lines.map((text) => ({ text }))], app));
  }
}

export async function menubar(options: MenubarOptions): Promise<void> {
  const { script, click: argument } = options;
  if (script) return console.log(pluginScript(chooseTarget(options), options));
  if (argument !== undefined)
    return actAs(chooseTarget(options), 'viewer', (client) => click(client, argument), TIMEOUTS);
  return draw(options);
}
