import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

// The Host header is kept, so that the server sees the page's own origin.
const server = { target: `http://127.0.0.1:${process.env.PORT ?? 8765}`, changeOrigin: false };

export default defineConfig({
  // Relative to the page's <base>, which the API sets to the path of PUBLIC_URL.
  base: './',
  plugins: [vue({ features: { optionsAPI: false } }), compression({ include: /^assets\/.*\.(js|css)$/ })],
  // Nothing is inlined, since the Content-Security-Policy refuses fonts and scripts in data: URLs.
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '^/(api/|mcp$|docs$|reference/|openapi.json|llms.txt)': server } },
});
