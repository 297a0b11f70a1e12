import pigc from "pigc/plugin";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [pigc.vite()],
  build: { ssr: "src/main.ts", sourcemap: true },
});
