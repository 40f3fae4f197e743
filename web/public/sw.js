// It only shows pushes. Nothing is cached: a feed that is out of date is worse than one that says it cannot connect.

const inScope = (path) => new URL(`.${path}`, self.registration.scope).href;

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('push', (event) => {
  const { title, body, path, tag, badge } = event.data.json();
  const options = { body, tag, renotify: true, icon: inScope('/icons/192.png'), data: inScope(path) };
  event.waitUntil(
    Promise.allSettled([self.registration.showNotification(title, options), navigator.setAppBadge?.(badge)]),
  );
});

async function open(url) {
  const [tab] = await self.clients.matchAll({ type: 'window' });
  if (!tab) return self.clients.openWindow(url);
  await tab.focus();
  return tab.navigate(url);
}

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
