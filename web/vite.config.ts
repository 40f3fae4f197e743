import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

// The Host header is kept, so that the server sees the page's own origin.
const server = { target: `http://127.0.0.1:${process.env.PORT ?? 8765}`, changeOrigin: false };

export default defineConfig({
  // Relative to the page's <base>, which the API sets to the path of PUBLIC_URL.
  base: './',
  plugins: [vue()],
  build: { outDir: '../dist/web', emptyOutDir: true },
  server: { proxy: { '^/(api/|mcp$|docs$|reference/|openapi.json|llms.txt)': server } },
});
