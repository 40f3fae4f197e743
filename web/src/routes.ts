import type { RouteRecordRaw } from 'vue-router';
import InboxView from './inbox/InboxView.vue';
import { VIEWS } from './inbox/views.ts';
import NotFoundView from './shell/NotFoundView.vue';

export const ROUTES: RouteRecordRaw[] = [
  ...VIEWS.map((view) => ({
    path: view.path,
    component: InboxView,
    props: { view },
    meta: { title: view.title },
  })),
  { path: '/agents', component: () => import('./fleet/FleetView.vue'), meta: { title: 'Agents' } },
  { path: '/plots', component: () => import('./plots/PlotsView.vue'), meta: { title: 'Plots' } },
  {
    path: '/channels',
    component: () => import('./awareness/ChannelsView.vue'),
    meta: { title: 'Channels' },
  },
  { path: '/rules', component: () => import('./rules/RulesView.vue'), meta: { title: 'Rules' } },
  { path: '/push', component: () => import('./pings/devices/DevicesView.vue'), meta: { title: 'Push' } },
  {
    path: '/forwarding',
    component: () => import('./pings/DestinationsView.vue'),
    meta: { title: 'Forwarding' },
  },
  { path: '/people', component: () => import('./people/PeopleView.vue'), meta: { title: 'People' } },
  { path: '/audit', component: () => import('./audit/AuditView.vue'), meta: { title: 'Audit log' } },
  {
    path: '/connect',
    component: () => import('./connect/ConnectView.vue'),
    meta: { title: 'Connect an agent' },
  },
  { path: '/:unknown(.*)', component: NotFoundView, meta: { title: 'Not found' } },
];
