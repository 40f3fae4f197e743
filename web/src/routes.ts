import type { RouteRecordRaw } from 'vue-router';
import InboxView from './inbox/InboxView.vue';
import { VIEWS } from './inbox/views.ts';
import NotFoundView from './shell/NotFoundView.vue';
import { PAGES } from './shell/pages.ts';
import RestrictedPage from './shell/RestrictedPage.vue';

export const ROUTES: RouteRecordRaw[] = [
  ...VIEWS.map((view) => ({
    path: view.path,
    component: InboxView,
    props: { view },
    meta: { title: view.title },
  })),
  ...Object.values(PAGES)
    .flat()
    .map((page) => ({
      path: page.path,
      component: RestrictedPage,
      props: { page },
      meta: { title: page.title },
      children: [{ path: '', component: page.load }],
    })),
  { path: '/:unknown(.*)', component: NotFoundView, meta: { title: 'Not found' } },
];
