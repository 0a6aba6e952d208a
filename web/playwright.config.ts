import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { defineConfig } from "@playwright/test";

const browser = process.env.CHROMIUM ?? "chromium";
const candidates = (process.env.PATH ?? "").split(delimiter).map((it) => resolve(it, browser));
const executablePath = candidates.find(existsSync);
if (!executablePath) throw new Error(`${browser} isn't on the PATH; name one with CHROMIUM`);

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] },
  },
});
