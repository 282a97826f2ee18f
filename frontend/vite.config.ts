import { defineConfig } from "vite";

// The build is committed, so its file names hold no hashes. The server serves the fonts from their own folder.
export default defineConfig({
  build: {
    outDir: "../src/kalamos/web/static",
    emptyOutDir: true,
    modulePreload: false,
    license: { fileName: "licences.md" },
    rolldownOptions: {
      external: [/^\/fonts\//],
      output: { entryFileNames: "workbench.js", assetFileNames: "workbench[extname]" },
    },
  },
});
