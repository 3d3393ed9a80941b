import tailwindcss from '@tailwindcss/vite';
import { defineConfig } from 'vite';

const built = Date.now();

export default defineConfig({
  define: { 'import.meta.env.VITE_BUILT': built },
  root: import.meta.dirname,
  logLevel: 'warn',
  plugins: [
    tailwindcss(),
    {
      name: 'version-file',
      generateBundle() {
        this.emitFile({
          type: 'asset',
          fileName: 'version.json',
          source: JSON.stringify({ built }),
        });
      },
    },
  ],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    license: { fileName: 'licences.md' },
    chunkSizeWarningLimit: 700,
    rolldownOptions: {
      // "use client" in the libraries means nothing to a page that is drawn in the browser alone.
      onLog: (level, log, report) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && report(level, log),
    },
  },
  server: { proxy: { '/v1': 'http://127.0.0.1:4400' } },
});
