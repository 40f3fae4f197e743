import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Child } from './child.ts';
import { pathOf } from './programs.ts';
import { removeFolder, scratchFolder } from './scratch.ts';

/** nginx with its default buffering, passing only `path` on to `upstream`. It can be stopped and started again. */
export async function startNginx(port: number, path: string, upstream: string) {
  const folder = scratchFolder();
  // Started as root, its workers run as nobody.
  chmodSync(folder, 0o755);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server {
        listen 127.0.0.1:${port};
        location / { return 404; }
        location ${path}/ {
          proxy_pass ${upstream};
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_set_header X-Forwarded-For $remote_addr;
        }
      }
    }`,
  );
  const isReady = async () => (await fetch(`http://127.0.0.1:${port}${path}/api/v1/healthz`)).ok;
  const nginx = await new Child(
    pathOf('nginx'),
    ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'],
    {},
    isReady,
  ).start();
  return Object.assign(nginx, {
    async destroy() {
      await nginx.stop();
      removeFolder(folder);
    },
  });
}
