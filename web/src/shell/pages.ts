import {
  BellOff,
  BellRing,
  Bot,
  Boxes,
  ChartColumn,
  CirclePlay,
  Eraser,
  Forward,
  Newspaper,
  Plug,
  RadioTower,
  ScrollText,
  Siren,
  Users,
} from '@lucide/vue';
import type { Component } from 'vue';
import { isAdmin, may, readsAllFleets } from '../session/session.ts';

interface Audience {
  name: string;
  includesCaller: () => boolean;
}

/** A page other than the inbox's views. */
export interface Page {
  path: string;
  title: string;
  /** The key that goes to it. */
  key?: string;
  icon: Component;
  load: () => Promise<Component>;
  /** Every reader, if left out. */
  audience?: Audience;
}

const ADMIN: Audience = { name: 'the admin', includesCaller: () => isAdmin.value };
const FLEET_ADMINS: Audience = { name: 'fleet admins', includesCaller: () => may('fleet_admin') };
const FULL_READERS: Audience = { name: 'readers of every fleet', includesCaller: () => readsAllFleets.value };

export const NOW: Page = {
  path: '/now',
  title: 'Now',
  key: '7',
  icon: CirclePlay,
  load: () => import('../runs/NowView.vue'),
};

/** By their heading in the side bar. */
export const PAGES: Record<string, Page[]> = {
  Fleet: [
    NOW,
    {
      path: '/digest',
      title: 'Digest',
      key: '8',
      icon: Newspaper,
      load: () => import('../digest/DigestView.vue'),
    },
    { path: '/agents', title: 'Agents', icon: Bot, load: () => import('../fleet/FleetView.vue') },
    { path: '/fleets', title: 'Fleets', icon: Boxes, load: () => import('../fleet/settings/FleetsView.vue') },
    { path: '/plots', title: 'Plots', icon: ChartColumn, load: () => import('../plots/PlotsView.vue') },
    {
      path: '/channels',
      title: 'Channels',
      icon: RadioTower,
      load: () => import('../awareness/ChannelsView.vue'),
      audience: FULL_READERS,
    },
    {
      path: '/connect',
      title: 'Connect an agent',
      icon: Plug,
      load: () => import('../connect/ConnectView.vue'),
      audience: FLEET_ADMINS,
    },
  ],
  Team: [
    {
      path: '/people',
      title: 'People',
      icon: Users,
      load: () => import('../people/PeopleView.vue'),
      audience: ADMIN,
    },
    { path: '/rules', title: 'Rules', icon: BellOff, load: () => import('../rules/RulesView.vue') },
    { path: '/push', title: 'Push', icon: BellRing, load: () => import('../pings/devices/DevicesView.vue') },
    {
      path: '/forwarding',
      title: 'Forwarding',
      icon: Forward,
      load: () => import('../pings/DestinationsView.vue'),
      audience: FLEET_ADMINS,
    },
    {
      path: '/escalations',
      title: 'Escalations',
      icon: Siren,
      load: () => import('../escalations/EscalationsView.vue'),
      audience: FLEET_ADMINS,
    },
    {
      path: '/erase',
      title: 'Erase',
      icon: Eraser,
      load: () => import('../erasing/EraseView.vue'),
      audience: FLEET_ADMINS,
    },
    {
      path: '/audit',
      title: 'Audit log',
      icon: ScrollText,
      load: () => import('../audit/AuditView.vue'),
      audience: FLEET_ADMINS,
    },
  ],
};

export const isOffered = ({ audience }: Page): boolean => audience?.includesCaller() ?? true;
